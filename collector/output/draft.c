#include "output/draft.h"

void draft_open(struct draft *draft, const struct terminal *terminal)
{
    *draft = (struct draft){.terminal = *terminal};
    draft->terminal.out = open_memstream(&draft->text, &draft->length);
    if (!draft->terminal.out)
        g_error("out of memory");
}

char *draft_close(struct draft *draft)
{
    fclose(draft->terminal.out);
    return draft->text;
}
