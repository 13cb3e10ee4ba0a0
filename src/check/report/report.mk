# The page's markup, styles and scripts are assembled into the library.
PAGE_FILES := $(wildcard $(addprefix src/check/report/page/,*.html style/*.css script/*.js))
$(BUILD)/obj/src/check/report/html.o: $(PAGE_FILES)
