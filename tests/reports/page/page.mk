# The browser test's driver, and the checks of the page's own scripts and styles, which borrow the
# WebGL port's tools and settings.
PAGE_TESTS := tests/reports/page

$(PAGE_TESTS)/node_modules: $(PAGE_TESTS)/package-lock.json
	cd $(PAGE_TESTS) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

test-programs: $(if $(filter tests/reports/page_test.sh,$(CHOSEN_TESTS)),$(PAGE_TESTS)/node_modules)

PAGE_SOURCES := $(PAGE_FILES) $(wildcard $(PAGE_TESTS)/*.js)

.PHONY: lint-page
lint: lint-page
lint-page: $(WEBGL2)/node_modules $(PAGE_TESTS)/node_modules
	$</.bin/prettier --config $(WEBGL2)/package.json --tab-width 4 --check $(PAGE_SOURCES)
	$</.bin/eslint --config $(WEBGL2)/eslint.config.js $(filter %.js,$(PAGE_SOURCES))
	$</.bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 \
		--module preserve --lib es2022,dom,dom.iterable --typeRoots $</@types --types node \
		$(filter %.js,$(PAGE_SOURCES))
