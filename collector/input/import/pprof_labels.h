/* What a pprof sample's labels say about its site. */
#pragma once

#include "input/import/builder.h"
#include "input/import/pprof_message.h"

/* Fills in the thread and labels, and from shiftprof's own files the state, lock and the like. */
void pprof_labels_read(const struct pprof_message *message, const Pprof__Sample *sample,
                       struct builder *builder, struct site *site);
