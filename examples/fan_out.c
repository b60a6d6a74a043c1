/* A shift into the allocator.
 *
 * Two threads of a message broker check each message and queue a copy for every subscriber. Like
 * many services in containers, it keeps glibc to one arena to save memory. A CPU profile shows most
 * of the time in a bitwise CRC, so the change (-DAFTER) hashes whole words. The threads then reach
 * malloc() far more often at the same moment, and the same number of calls costs much more. */
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 2,
    MESSAGES_PER_THREAD = 80000,
    MESSAGE_SIZE = 1400,
    SUBSCRIBERS = 16,
    BACKLOG = 4,
};

struct shard {
    pthread_t thread;
    uint8_t *queues[SUBSCRIBERS][BACKLOG];
    uint32_t digest;
};

static uint32_t checksum(const uint8_t *message)
{
#ifdef AFTER
    uint64_t hash = 0, word;
    for (size_t i = 0; i < MESSAGE_SIZE; i += sizeof word) {
        memcpy(&word, message + i, sizeof word);
        hash = (hash ^ word ^ hash >> 32) * 0x9e3779b97f4a7c15 + 1;
    }
    return hash >> 32;
#else
    uint32_t crc = ~0U;
    for (size_t i = 0; i < MESSAGE_SIZE; i++) {
        crc ^= message[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
#endif
}

/* These subscribers never read, so each copy pushes out the oldest. */
static void deliver(struct shard *shard, const uint8_t *message, int sequence)
{
    for (int subscriber = 0; subscriber < SUBSCRIBERS; subscriber++) {
        uint8_t **slot = &shard->queues[subscriber][sequence % BACKLOG];
        free(*slot);
        *slot = malloc(MESSAGE_SIZE);
        if (!*slot)
            abort();
        memcpy(*slot, message, MESSAGE_SIZE);
    }
}

static void *serve(void *argument)
{
    struct shard *shard = argument;
    uint8_t message[MESSAGE_SIZE] = {0};
    for (int sequence = 0; sequence < MESSAGES_PER_THREAD; sequence++) {
        message[sequence % MESSAGE_SIZE] = (uint8_t)shard->digest;
        shard->digest += checksum(message);
        deliver(shard, message, sequence);
    }
    return NULL;
}

int main(void)
{
    static struct shard shards[THREADS];
    mallopt(M_ARENA_MAX, 1);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&shards[i].thread, NULL, serve, &shards[i]) != 0)
            return EXIT_FAILURE;
    for (int i = 0; i < THREADS; i++)
        pthread_join(shards[i].thread, NULL);
    printf("%d messages, digest %08x\n", THREADS * MESSAGES_PER_THREAD, shards[0].digest);
    return EXIT_SUCCESS;
}
