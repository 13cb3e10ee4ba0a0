# `make fuzz` runs each target under libFuzzer with sanitizers. FUZZ_TARGETS chooses some.
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
	-fno-sanitize-recover=all
FUZZ_OBJECTS := $(call objects_of,$(filter-out %/driver.c %_test.c,$(wildcard tests/fuzz/*.c)))

$(BUILD)/tests/fuzz/replay_test: $(FUZZ_OBJECTS)
$(BUILD)/tests/fuzz/replay_test $(BUILD)/fuzzer: private override LDFLAGS += -Wl,--wrap=calloc

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/driver.o $(FUZZ_OBJECTS) $(SUPPORT) $(INTERNAL)
	$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -lcmocka -o $@

# Inlined under sanitizers, the lane code takes many minutes to compile.
ifeq ($(CFLAGS),$(FUZZ_FLAGS))
$(foreach isa,$(ISAS),$(eval $(BUILD)/obj/%.$(isa).o: REQUIRED += -O0))
endif

.PHONY: fuzz fuzzer
fuzzer:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang $(FUZZ_BUILD)/fuzzer CFLAGS='$(FUZZ_FLAGS)' \
		ISAS='$(filter-out sse2,$(ISAS))'

# An input that fails is left in $(FUZZ_BUILD). Once it is mended, it belongs in tests/fuzz/found.
fuzz: fuzzer
	set -e; for target in $(FUZZ_TARGETS); do \
		mkdir -p $(FUZZ_BUILD)/corpus/$$target; \
		FUZZ_TARGET=$$target OMP_NUM_THREADS=1 $(FUZZ_BUILD)/fuzzer -max_len=8192 -timeout=30 \
			-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/$$target- \
			$(FUZZ_BUILD)/corpus/$$target tests/fuzz/seeds/$$target; \
	done
