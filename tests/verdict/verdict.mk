VERDICT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/verdict/*_test.c))
$(VERDICT_TESTS): $(call objects_of,tests/verdict/checked_scene.c)
$(BUILD)/obj/tests/verdict/%.o: REQUIRED += -Ireference
$(BUILD)/tests/verdict/tolerance_test: $(MODEL_OBJECTS) $(call objects_of,tests/model/random_scene.c)
$(BUILD)/tests/verdict/capture_test: $(BUILD)/obj/tests/image/samples.o
$(BUILD)/tests/verdict/capture_test: private override LDLIBS += -lstb
