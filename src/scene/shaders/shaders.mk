# The compiler does not list what the assembler includes.
$(BUILD)/obj/src/scene/shaders/built_in.o: $(wildcard src/scene/twins/*)
$(BUILD)/obj/src/scene/shaders/preamble.o: $(wildcard src/scene/shaders/three.*)
# Nor does ccache see it.
$(BUILD)/obj/src/scene/shaders/built_in.o $(BUILD)/obj/src/scene/shaders/preamble.o: export CCACHE_DISABLE = 1
