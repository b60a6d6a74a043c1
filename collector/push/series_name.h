/* The name under which Pyroscope's /ingest files a profile: "service{key=value,key=value}". */
#pragma once

#include "model/warning.h"

/* Characters that the server would refuse become '_'. Labels past its limit are left out, with a
 * warning. The result is a name (base/name.h). */
const char *series_name(const char *service, const char *labels, GPtrArray *warnings);

/* A word that is fit for a label's key or a sample type. */
const char *series_name_word(const char *text);
