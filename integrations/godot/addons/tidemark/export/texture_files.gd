extends RefCounted
## Writes a shader's textures, with Godot's own mips.

const ExrFile := preload("exr_file.gd")
const Folder := preload("folder.gd")
const Images := preload("images.gd")

## The rest go as floats, which tidemark never decodes from sRGB. Nor does Godot decode them.
const FOR_PNG: Array[Image.Format] = [Image.FORMAT_L8, Image.FORMAT_RGB8, Image.FORMAT_RGBA8]
## Godot has no sRGB format for these. They stay bytes, since a GPU may filter those more coarsely.
const FOR_LINEAR_PNG: Array[Image.Format] = [Image.FORMAT_R8, Image.FORMAT_RG8, Image.FORMAT_LA8]

var _folder: Folder
var _written: Dictionary[Texture, Variant] = {}
var _first_levels: Dictionary[Texture2D, String] = {}


func _init(folder: Folder) -> void:
	_folder = folder


## The texture's entry in `params`, or null if it cannot be read.
func entry(texture: Texture, name: String) -> Variant:
	if not _written.has(texture):
		_written[texture] = _write(texture, name)
	return _written[texture]


## The file of an 8-bit picture without its mips.
func first_level(texture: Texture2D, name: String) -> String:
	if not _first_levels.has(texture):
		var png := Images.level(texture.get_image(), 0).save_png_to_buffer()
		_first_levels[texture] = _folder.add(name, "png", png)
	return _first_levels[texture]


func _write(texture: Texture, name: String) -> Variant:
	var layers := Images.of(texture)
	if layers.is_empty():
		return null
	var files: Array[String] = []
	for level in layers[0].get_mipmap_count() + 1:
		var image := _stacked(layers, level)
		var stem := "%s.mip%d" % [name, level] if level else name
		if image.get_format() in FOR_PNG + FOR_LINEAR_PNG:
			files.append(_folder.add(stem, "png", image.save_png_to_buffer()))
		else:
			files.append(_folder.add(stem, "exr", ExrFile.encode(image)))
	var written := {"file": files[0], "mips": files.slice(1), "anisotropic": false}
	if layers[0].get_format() in FOR_LINEAR_PNG:
		written["linear_format"] = true
	if layers.size() > 1:
		written["layers"] = layers.size()
	if texture is Texture3D and (texture as Texture3D).has_mipmaps():
		written.erase("mips")
	return written


static func _stacked(layers: Array[Image], level: int) -> Image:
	var bytes := PackedByteArray()
	var last: Image
	for layer in layers:
		last = Images.level(layer, level)
		bytes.append_array(last.get_data())
	var height := last.get_height() * layers.size()
	return Image.create_from_data(last.get_width(), height, false, last.get_format(), bytes)
