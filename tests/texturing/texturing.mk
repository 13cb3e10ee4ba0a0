$(BUILD)/obj/tests/texturing/lookup_test.o: REQUIRED += $(EACH_ISA)
$(BUILD)/obj/tests/texturing/lookup_test.o: $(BUILD)/sources.settings
$(BUILD)/tests/texturing/lookup_test: $(call objects_of,tests/texturing/formula.c)
