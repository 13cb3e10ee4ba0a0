$(BUILD)/obj/src/godot/glsl.o: $(wildcard src/godot/engine/*.glsl)
$(BUILD)/obj/src/godot/glsl.o: export CCACHE_DISABLE = 1
