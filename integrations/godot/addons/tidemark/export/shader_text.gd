extends RefCounted
## Copies a shader and its includes as they are, and finds in them what Godot does not list.

const Folder := preload("folder.gd")

const COMMENT := r"(?s)/\*.*?\*/|(?<!:)//[^\n]*"
const INCLUDE := r'#[ \t]*include[ \t]*"([^"]+)"'
const GLOBAL := r"\bglobal\s+uniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+)"

## In the export.
var path: String
## The type of each by its name.
var globals: Dictionary[String, String]
var is_anisotropic: bool

var _folder: Folder
var _included := PackedStringArray()


func _init(shader: Shader, folder: Folder) -> void:
	_folder = folder
	var source := shader.resource_path
	if source.begins_with("res://"):
		# A visual shader, or one inside a scene, stays beside what it includes.
		var name := source.replace("::", "-").trim_suffix(".gdshader") + ".gdshader"
		path = _copy(name, shader.code)
	else:
		path = folder.add("unsaved", "gdshader", shader.code.to_utf8_buffer())
	var text := _joined(shader.code, source.get_slice("::", 0).get_base_dir())
	is_anisotropic = "_mipmap_anisotropic" in text
	for found in RegEx.create_from_string(GLOBAL).search_all(text):
		globals[found.get_string(2)] = found.get_string(1)
	if globals and RegEx.create_from_string(r"#[ \t]*if").search(text):
		_drop_unused_globals(text)


func _copy(source: String, code: String) -> String:
	var copy := Folder.ASSETS.path_join(source.trim_prefix("res://"))
	_folder.put(copy, code.to_utf8_buffer())
	return copy


## The text without comments, and with each include in its place.
func _joined(code: String, directory: String) -> String:
	var bare := RegEx.create_from_string(COMMENT).sub(code, " ", true)
	var text := ""
	var done := 0
	for found in RegEx.create_from_string(INCLUDE).search_all(bare):
		text += bare.substr(done, found.get_start() - done)
		done = found.get_end()
		var source := found.get_string(1)
		source = directory.path_join(source) if source.is_relative_path() else source
		source = source.simplify_path()
		var is_inside := source.begins_with("res://") and not source.begins_with("res://..")
		if is_inside and source not in _included and ResourceLoader.exists(source, "ShaderInclude"):
			_included.append(source)
			var include: ShaderInclude = load(source)
			_copy(source, include.code)
			text += _joined(include.code, source.get_base_dir())
	return text + bare.substr(done)


## Some may be switched off by an #if. Godot tells which, once they are plain uniforms.
func _drop_unused_globals(text: String) -> void:
	var plain := Shader.new()
	plain.code = RegEx.create_from_string(r"\bglobal\s+(?=uniform\b)").sub(text, "", true)
	var declared := plain.get_shader_uniform_list().map(
		func(uniform: Dictionary) -> String: return uniform["name"]
	)
	for name: String in globals.keys():
		if name not in declared:
			globals.erase(name)
