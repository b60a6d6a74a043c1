/* The shares of a whole that analysis and reports put into words. */
#pragma once

#define SHARE_NOTABLE 0.1    /* a part that is worth naming */
#define SHARE_MOST 0.5       /* "mostly" */
#define SHARE_BULK 0.8       /* enough for a few parts to stand for the whole */
#define SHARE_NEARLY_ALL 0.9 /* the rest goes unmentioned */
