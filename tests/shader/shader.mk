$(patsubst %.c,$(BUILD)/%,$(wildcard tests/shader/*_test.c)): $(BUILD)/obj/tests/shader/rig.o
$(BUILD)/obj/tests/shader/rig.o: REQUIRED += $(EACH_ISA)
$(BUILD)/obj/tests/shader/rig.o: $(BUILD)/sources.settings
