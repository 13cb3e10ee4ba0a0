extends RefCounted
## Puts a view and its parts into the words of a tidemark scene, and their assets into a folder.

const Folder := preload("folder.gd")
const Globals := preload("globals.gd")
const MeshFile := preload("mesh_file.gd")
const Notes := preload("notes.gd")
const Part := preload("part.gd")
const Shaded := preload("shaded.gd")
const ShaderText := preload("shader_text.gd")
const Solid := preload("solid.gd")
const TextureFiles := preload("texture_files.gd")
const Values := preload("values.gd")
const View := preload("view.gd")

## In the order of Environment.ToneMapper.
const TONE_CURVES: Array[String] = [
	"linear", "godot_reinhard", "godot_filmic", "godot_aces", "godot_agx"
]
## A name has 255 bytes at most.
const LONGEST_NAME := 255

var _folder: Folder
var _notes: Notes
var _globals: Globals
var _textures: TextureFiles
var _meshes: Dictionary[Array, String] = {}
var _shaders: Dictionary[Shader, ShaderText] = {}


func _init(tree: SceneTree, folder: Folder, notes: Notes) -> void:
	_folder = folder
	_notes = notes
	_globals = Globals.new(tree)
	_textures = TextureFiles.new(folder)


func of_scene(view: View, parts: Array[Part], time: float) -> Dictionary:
	var scene := {"version": 1, "size": [view.size.x, view.size.y], "time": time}
	scene["camera"] = _camera(view)
	if view.sun_direction:
		scene["sun"] = _light(view.sun_color, view.sun_energy)
		scene["sun"]["direction"] = Values.numbers(view.sun_direction)
	var environment := view.environment
	scene["ambient"] = _light(environment.ambient_light_color, environment.ambient_light_energy)
	var background := Values.numbers(environment.background_color)
	if view.reflects_background:
		scene["sky"] = {"zenith": background, "horizon": background, "reflected": true}
	else:
		scene["background"] = background
	if environment.tonemap_mode or environment.tonemap_exposure != 1.0:
		scene["tone"] = {
			"curve": TONE_CURVES[environment.tonemap_mode],
			"exposure": environment.tonemap_exposure,
			"white": environment.tonemap_white,
			"whole_frame": true,
		}
	scene["objects"] = parts.map(_object)
	scene["comment"] = "\n".join(_notes.lines(false))
	return scene


static func _camera(view: View) -> Dictionary:
	# A Vector3's sum would round away some of the direction.
	var eye := view.eye
	var target := range(3).map(func(i: int) -> float: return eye.origin[i] - eye.basis.z[i])
	return {
		"position": Values.numbers(view.eye.origin),
		"target": target,
		"up": Values.numbers(view.eye.basis.y),
		"fov_y": view.fov_y,
		"near": view.near,
		"far": view.far,
	}


static func _light(color: Color, energy: float) -> Dictionary:
	return {"color": Values.numbers(color).slice(0, 3), "energy": energy}


func _object(part: Part) -> Dictionary:
	var name := part.name
	while name.to_utf8_buffer().size() > LONGEST_NAME:
		name = name.substr(1)
	var object := {"name": name, "mesh": _mesh(part)}
	var place := part.node.global_transform
	object["transform"] = {"position": Values.numbers(place.origin)}
	if place.basis != Basis.IDENTITY:
		object["transform"]["basis"] = {
			"x": Values.numbers(place.basis.x),
			"y": Values.numbers(place.basis.y),
			"z": Values.numbers(place.basis.z),
		}
	if part.multimesh:
		object.merge(_instances(part))
	object.merge(_shaded(part) if part.material is ShaderMaterial else _solid(part))
	return object


func _mesh(part: Part) -> String:
	var key := [part.mesh, part.surface]
	if not _meshes.has(key):
		var arrays := RenderingServer.mesh_surface_get_arrays(part.mesh.get_rid(), part.surface)
		_meshes[key] = _folder.add(part.name, "glb", MeshFile.new().encode(arrays))
	return _meshes[key]


## Godot's buffer has each instance's transform, colour and custom data in turn.
func _instances(part: Part) -> Dictionary:
	var floats := part.multimesh.buffer
	var widths: Dictionary[String, int] = {
		"instances": 12,
		"instance_colors": 4 if part.multimesh.use_colors else 0,
		"instance_custom": 4 if part.multimesh.use_custom_data else 0,
	}
	var stride := Part.floats_an_instance(part.multimesh)
	var files := {}
	var start := 0
	for key in widths:
		if widths[key] and (key == "instances" or part.material is ShaderMaterial):
			var column := PackedFloat32Array()
			for at in range(start, stride * part.instance_count(), stride):
				column.append_array(floats.slice(at, at + widths[key]))
			files[key] = _folder.add("%s-%s" % [part.name, key], "f32", column.to_byte_array())
		start += widths[key]
	return files


func _solid(part: Part) -> Dictionary:
	var solid := part.material as StandardMaterial3D
	var params := {
		"albedo": Values.numbers(solid.albedo_color),
		"roughness": solid.roughness,
		"metallic": solid.metallic,
		"specular": solid.metallic_specular,
		"unshaded": solid.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED,
	}
	if solid.albedo_texture:
		params["uv_scale"] = [solid.uv1_scale.x, solid.uv1_scale.y]
		params["albedo_texture"] = {
			"file": _textures.first_level(solid.albedo_texture, part.name),
			"filter": Solid.FILTERS[solid.texture_filter],
			"wrap": "repeat" if solid.texture_repeat else "clamp",
		}
	return {"stage": "solid", "params": params}


func _shaded(part: Part) -> Dictionary:
	var material := part.material as ShaderMaterial
	var shader := material.shader
	if not _shaders.has(shader):
		_shaders[shader] = ShaderText.new(shader, _folder)
	var text := _shaders[shader]
	if text.is_anisotropic:
		_notes.add(part.node, "exported without anisotropic filtering, in which GPUs differ")
	var given := {}
	for uniform: Dictionary in Shaded.uniforms(material) + part.instance_uniforms():
		var is_sampler: bool = uniform["type"] in [TYPE_OBJECT, TYPE_ARRAY]
		given[uniform["name"]] = uniform["value"] if is_sampler else Values.of(uniform)
	for name in text.globals:
		given[name] = _globals.value_of(name, text.globals[name])
		if not Globals.can_read_back():
			_notes.add_about(name, "this global has its saved value; --headless hides any other")

	var params := {}
	for name: String in given:
		var value: Variant = _with_files(given[name], name)
		if value == null:
			_notes.add(part.node, "exported without its uniform %s, which cannot be read" % name)
		else:
			params[name] = value
	return {"shader": text.path, "params": params}


## The value, with each texture in it written out. Null if one of them cannot be read.
func _with_files(value: Variant, name: String) -> Variant:
	if value is Array:
		var items: Array = value
		value = items.map(_with_files.bind(name))
		return null if null in value else value
	if value is Texture:
		var texture: Texture = value
		return _textures.entry(texture, name)
	return null if value is Object or value is RID else value
