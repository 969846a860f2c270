# Tests, benchmarks and checks of style. scripts/test.sh and scripts/lint.sh install what they need and call these.
SUPPORT := $(call objects,tests/support)

$(BUILD)/bench: $(PLANNER) $(SUPPORT) $(call objects,tests/bench)
	$(COMPILE) $(LDFLAGS) $^ -lm -o $@

# make bench [MAPS='a.map b.map'] [BENCH_FLAGS='--only drive']
bench: $(BUILD)/bench
	$< $(BENCH_FLAGS) $(MAPS)
