$(patsubst %.c,$(BUILD)/%,$(wildcard tests/shader/*_test.c)): $(BUILD)/obj/tests/shader/rig.o
PLAN_RUNNERS := $(BUILD)/obj/tests/shader/rig.o $(BUILD)/obj/tests/shader/steps_test.o \
	$(BUILD)/obj/tests/fuzz/shader_targets.o
$(PLAN_RUNNERS): REQUIRED += $(EACH_ISA)
$(PLAN_RUNNERS): $(BUILD)/sources.settings
