# `make lint` checks everything, and LINT_FILES='...' only some C files. The lane sources are
# analysed once, as AVX2; the lane layer's own tests cover each back end's header.
SOURCE_FOLDERS := $(wildcard .ci bench examples include integrations packaging reference src tests)
find_sources = $(sort $(shell find $(SOURCE_FOLDERS) -name node_modules -prune -o -name '$1' -print))
LINT_FILES ?= $(call find_sources,*.[ch]) $(call find_sources,*.cpp)
LINT_FLAGS += $(CPPFLAGS) $(REQUIRED) $(EACH_ISA) -Itests -Ireference $(WARNINGS)
# The path analyser takes five times as long with its default of 225,000 steps a function.
LINT_FLAGS += -Xclang -analyzer-config -Xclang max-nodes=25000
# With this name, clang's immintrin.h declares only the instruction sets that are switched on. The
# others would take most of the time.
LINT_FLAGS += -D__SCE__

.PHONY: lint lint-c lint-format lint-shell
lint: lint-c lint-shell
lint-c: lint-format $(addprefix tidy/,$(filter %.c,$(LINT_FILES)))

lint-format:
	@clang-format --dry-run --Werror $(LINT_FILES)

tidy/%.c: FORCE
	@clang-tidy --quiet $*.c -- $(LINT_FLAGS) -fno-caret-diagnostics \
		$(if $(filter %.lanes,$*),$(call lane_flags,$(USUAL_ISA)))

lint-shell:
	shellcheck --external-sources .ci/run setup.sh $(call find_sources,*.sh)
