/* Makes locks of the semaphores at which threads take turns. */
#pragma once

#include "model/run.h"

/* For a run whose ledgers are closed. The other semaphores end up held by no site. */
void semaphores_find_locks(struct run *run);
