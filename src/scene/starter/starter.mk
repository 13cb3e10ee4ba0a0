$(BUILD)/obj/src/scene/starter/godot_starter.o: src/scene/starter/settings.json
$(BUILD)/obj/src/scene/starter/godot_starter.o: export CCACHE_DISABLE = 1
