# `make bench-predict` compares predictions with changes made for real: see docs/predict.md.
PREDICT_BENCH := tests/bench/predict
PREDICT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard $(PREDICT_BENCH)/*/*.c)))

.PHONY: bench-predict predict-programs
predict-programs: $(PREDICT_PROGRAMS)

bench-predict: all predict-programs
	@$(PACKAGES) install bench
	@python3 -B $(PREDICT_BENCH)/predict_bench.py --build $(BUILD) $(ARGS)

$(PREDICT_PROGRAMS): $(BUILD)/%: %.c $(BUILD)/$(PREDICT_BENCH)/kit.o $(PREDICT_BENCH)/kit.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O2 -g -pthread -o $@ $(filter-out %.h,$^) -lm

$(BUILD)/$(PREDICT_BENCH)/kit.o: $(PREDICT_BENCH)/kit.c $(PREDICT_BENCH)/kit.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O2 -g -pthread -c -o $@ $<
