# Tests and benchmarks. scripts/test.sh installs what they need and calls these.
SUPPORT := $(call objects,tests/support)
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz-%,$(call sources,tests/fuzz))

$(BUILD)/unit: $(PROTOCOL) $(SUPPORT) $(call objects,tests/unit)
	$(COMPILE) -fno-lto $(LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $^ $(LIBRARIES) $$(pkg-config --libs check) -o $@
$(BUILD)/obj/tests/unit/%.o: OWN_FLAGS := -fno-lto

$(BUILD)/fuzz-%: $(PROTOCOL) $(SUPPORT) $(BUILD)/obj/tests/fuzz/%.o
	$(COMPILE) $(LDFLAGS) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

$(BUILD)/bench: $(PROTOCOL) $(SUPPORT) $(call objects,tests/bench)
	$(COMPILE) $(LDFLAGS) $^ $(LIBRARIES) -o $@

unit: $(BUILD)/unit
	$<

fuzzers: $(FUZZERS)

# make bench [MAPS='a.map b.map'] [BENCH_FLAGS='--only drive']
bench: $(BUILD)/bench
	$< $(BENCH_FLAGS) $(MAPS)

TIDIED := $(patsubst %.c,build/tidy/%.ok,$(call sources,planner api config server tests))
HEADERS := $(shell find planner api config server tests -name '*.h')
# The default of 225000 nodes takes minutes, mostly inside the macros of uthash.
ANALYZER_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=10000
tidy: $(TIDIED)
build/tidy/%.ok: %.c $(HEADERS) $(wildcard .clang-tidy tests/.clang-tidy)
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(LANGUAGE) $(ANALYZER_DEPTH) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
