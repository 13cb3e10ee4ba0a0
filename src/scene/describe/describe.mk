# The compiler does not list what the assembler includes.
$(BUILD)/obj/src/scene/describe/starters.o: $(wildcard src/scene/describe/starters/*.json)
$(BUILD)/obj/src/scene/describe/starters.o: export CCACHE_DISABLE = 1

# After a change to any table of keys or parameters.
.PHONY: schema
schema: $(BUILD)/tidemark
	$(BUILD)/tidemark stages --schema > docs/scene.schema.json
