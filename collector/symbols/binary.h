/* Answers questions about one module from its files: the module itself and its debug file. */
#pragma once

#include "symbols/answers.h"
#include "symbols/symbolizer.h"

struct binary;

/* NULL if no file of that build can be found. */
struct binary *binary_open(const char *directory, const struct module_identity *identity);
void binary_close(struct binary *binary);

/* Whether it can name code that a stripped file alone cannot. */
bool binary_has_more_than_exports(const struct binary *binary);

/* Fills the empty `items`. Code always has an answer: at worst, MODULE+0xOFFSET. */
void binary_answer(struct binary *binary, enum question question, uint64_t address, GArray *items);

/* What code without a symbol is called. */
const char *binary_offset_name(const char *module_path, uint64_t address);
