# `make bench` measures every row; `make bench ROWS='xz redis' ROUNDS=40 PEERS=none` chooses.
.PHONY: run-bench
run-bench: all $(BUILD)/tests/bench/cost/workload
	@python3 -B tests/bench/cost/bench.py --build $(BUILD) $(if $(ROUNDS),--rounds $(ROUNDS)) \
		$(if $(PEERS),--peers $(PEERS)) $(ROWS)

$(BUILD)/tests/bench/cost/workload: tests/bench/cost/workload.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O2 -g -pthread -fopenmp -o $@ $<

# `make bench-real ARGS='--screens second'`: see --help.
.PHONY: bench-real bench-proof bench-memory bench-coverage
bench-real bench-proof bench-memory bench-coverage: bench-%: all
	@$(PACKAGES) install bench
	@python3 -B tests/bench/$*/$*_bench.py --build $(BUILD) $(ARGS)
