/* Assembles a pprof message, giving each string, function, location and mapping its number. */
#pragma once

#include "model/stack.h"

typedef struct encoder Encoder;

struct encoder *encoder_create(void);
void encoder_destroy(struct encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_destroy)

void encoder_add_column(struct encoder *encoder, const char *type, const char *unit);
void encoder_add_comment(struct encoder *encoder, const char *comment);
void encoder_set_period(struct encoder *encoder, const char *type, const char *unit, double period);

/* Makes the frame's module the first mapping, which stands for the program. Call it before any
 * sample is added. */
void encoder_set_program(struct encoder *encoder, const struct frame *frame);

/* In seconds. Either may be NAN. */
void encoder_set_time(struct encoder *encoder, double started, double duration);

/* Labels go to the sample that is added next. An empty text or a zero adds none. */
void encoder_label(struct encoder *encoder, const char *key, const char *text);
void encoder_label_number(struct encoder *encoder, const char *key, int64_t number);

/* `values` has one for each column. They are rounded. */
void encoder_add_sample(struct encoder *encoder, const struct stack *stack, const double *values);

/* The message, not compressed. */
GBytes *encoder_pack(struct encoder *encoder);

GBytes *encoder_gzip(GBytes *packed);
