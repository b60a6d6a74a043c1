/* A real saving that no CPU profile shows.
 *
 * A bank writes each transfer to a journal, and confirms it only once it is on disk. The change
 * (-DAFTER) commits transfers in groups. The journal is a temporary file in the current directory,
 * which should be on a real disk: in memory, fdatasync() costs nothing. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ACCOUNTS = 1000,
    TRANSFERS = 4096,
#ifdef AFTER
    GROUP_SIZE = 32,
#else
    GROUP_SIZE = 1,
#endif
};

static long balances[ACCOUNTS];

static void transfer(FILE *journal, unsigned number)
{
    unsigned from = number * 7919 % ACCOUNTS, to = number * 104729 % ACCOUNTS, cents = number % 500;
    balances[from] -= cents;
    balances[to] += cents;
    fprintf(journal, "%u: %u cents from %u (now %ld) to %u (now %ld)\n", number, cents, from,
            balances[from], to, balances[to]);
}

static void commit(FILE *journal)
{
    if (fflush(journal) != 0 || fdatasync(fileno(journal)) != 0)
        err(EXIT_FAILURE, "cannot commit");
}

int main(void)
{
    static const char path[] = "transfers.journal";
    FILE *journal = fopen(path, "wx");
    if (!journal)
        err(EXIT_FAILURE, "cannot create %s", path);
    for (unsigned number = 1; number <= TRANSFERS; number++) {
        transfer(journal, number);
        if (number % GROUP_SIZE == 0 || number == TRANSFERS)
            commit(journal);
    }
    printf("%d transfers confirmed, %ld bytes of journal\n", TRANSFERS, ftell(journal));
    fclose(journal);
    return unlink(path) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
