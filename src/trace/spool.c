// A record is its kind, a mask of the fields that are not zero, and those fields: numbers in LEB128, then texts.
#include "trace/spool.h"

#include "text/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// X(field, its value in a record).
#define NUMBERS(X)                                                                             \
    X(TIME, fold((uint64_t)event->time_ns - (uint64_t)context->time_ns))                       \
    X(DURATION, is_work(event) ? fold((uint64_t)event->end_ns - (uint64_t)event->time_ns) : 0) \
    X(DELAY, is_work(event) ? fold((uint64_t)event->time_ns - (uint64_t)event->queued_ns) : 0) \
    X(THREAD, (unsigned)(event->thread ^ context->thread))                                     \
    X(QUEUE, event->queue)                                                                     \
    X(RANGE_0, event->range[0])                                                                \
    X(RANGE_1, event->range[1])                                                                \
    X(RANGE_2, event->range[2])                                                                \
    X(BYTES, event->bytes)                                                                     \
    X(GROUP_0, event->group[0])                                                                \
    X(GROUP_1, event->group[1])                                                                \
    X(GROUP_2, event->group[2])                                                                \
    X(STREAM, event->stream)                                                                   \
    X(SPACE, event->space)                                                                     \
    X(FROM_SPACE, event->from_space)                                                           \
    X(ADDRESS, event->address)                                                                 \
    X(LIVE_BYTES, event->live_bytes)                                                           \
    X(COUNT, event->count)

#define ENUMERATOR(field, value) field,
enum { NUMBERS(ENUMERATOR) NUMBER_COUNT };
enum { TEXT_COUNT = 4, HEAD_BYTES = sizeof(uint32_t) };
_Static_assert(CHAR_BIT + TEXT_COUNT + NUMBER_COUNT <= CHAR_BIT * HEAD_BYTES, "the kind and the mask share a word");

static bool is_work(const hd_trace_event *event) {
    return event->kind == HD_TRACE_KERNEL || event->kind == HD_TRACE_COPY || event->kind == HD_TRACE_FILL;
}

// A difference of either sign becomes a small number.
static uint64_t fold(uint64_t difference) { return difference << 1 ^ -(difference >> 63); }
static uint64_t unfold(uint64_t folded) { return folded >> 1 ^ -(folded & 1); }

static inline unsigned char *put_number(unsigned char *to, uint64_t number, uint32_t *mask, int bit) {
    if (!number) return to;
    *mask |= 1U << bit;
    for (; number >= 0x80; number >>= 7) *to++ = (unsigned char)(number | 0x80);
    *to++ = (unsigned char)number;
    return to;
}

static const unsigned char *get_number(const unsigned char *from, const unsigned char *end, uint64_t *number) {
    for (unsigned shift = 0; from < end && shift < 64; shift += 7) {
        *number |= (uint64_t)(*from & 0x7f) << shift;
        if (*from++ < 0x80) return from;
    }
    return NULL;
}

// This is on the program's time, so each field has its own test, which the processor can predict.
unsigned char *hd_spool_encode(hd_spool_context *context, const hd_trace_event *event, unsigned char *to) {
    unsigned char *head = to;
    uint32_t mask = 0;
    to += HEAD_BYTES;
#define PUT_NUMBER(field, value) to = put_number(to, value, &mask, TEXT_COUNT + (field));
    NUMBERS(PUT_NUMBER)
    const char *texts[TEXT_COUNT] = {event->name, event->kernel, event->text, event->device};
    for (int i = 0; i < TEXT_COUNT; i++) {
        if (!texts[i]) continue;
        mask |= 1U << i;
        to = mempcpy(to, texts[i], strnlen(texts[i], HD_LONGEST_TRACE_TEXT));
        *to++ = '\0';
    }
    memcpy(head, &(uint32_t){event->kind | mask << CHAR_BIT}, HEAD_BYTES);
    *context = (hd_spool_context){event->time_ns, event->thread};
    return to;
}

const unsigned char *hd_spool_decode(hd_spool_context *context, const unsigned char *from, const unsigned char *end,
                                     hd_trace_event *event) {
    uint64_t numbers[NUMBER_COUNT] = {0};
    const char *texts[TEXT_COUNT] = {0};
    if (end - from < HEAD_BYTES || *from > HD_TRACE_LOST) return NULL;
    hd_trace_kind kind = *from;
    uint32_t mask;
    memcpy(&mask, from, HEAD_BYTES);
    mask >>= CHAR_BIT;
    from += HEAD_BYTES;
    for (int i = 0; i < NUMBER_COUNT && from; i++)
        if (mask >> (TEXT_COUNT + i) & 1) from = get_number(from, end, &numbers[i]);
    for (int i = 0; i < TEXT_COUNT && from; i++) {
        if (!(mask >> i & 1)) continue;
        texts[i] = (const char *)from;
        from = memchr(from, '\0', (size_t)(end - from));
        if (from) from++;
    }
    if (!from || numbers[SPACE] > HD_PLAIN || numbers[FROM_SPACE] > HD_PLAIN) return NULL;

    uint64_t time_ns = (uint64_t)context->time_ns + unfold(numbers[TIME]);
    *context = (hd_spool_context){(int64_t)time_ns, context->thread ^ (int)numbers[THREAD]};
    *event = (hd_trace_event){kind,
                              context->thread,
                              context->time_ns,
                              .name = texts[0],
                              .kernel = texts[1],
                              .text = texts[2],
                              .device = texts[3],
                              .queue = (uint32_t)numbers[QUEUE],
                              .stream = (uint32_t)numbers[STREAM],
                              .range = {numbers[RANGE_0], numbers[RANGE_1], numbers[RANGE_2]},
                              .group = {numbers[GROUP_0], numbers[GROUP_1], numbers[GROUP_2]},
                              .address = numbers[ADDRESS],
                              .bytes = numbers[BYTES],
                              .live_bytes = numbers[LIVE_BYTES],
                              .space = (hd_space)numbers[SPACE],
                              .from_space = (hd_space)numbers[FROM_SPACE],
                              .count = numbers[COUNT]};
    if (is_work(event)) {
        event->end_ns = (int64_t)(time_ns + unfold(numbers[DURATION]));
        event->queued_ns = (int64_t)(time_ns - unfold(numbers[DELAY]));
    }
    return from;
}

static bool read_count(const char *variable, unsigned *count) {
    const char *text = getenv(variable);
    return text && hd_parse_count(text, INT_MAX, count);
}

int hd_mpi_rank(void) {
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        unsigned rank, size;
        if (read_count(variables[i][0], &rank) && read_count(variables[i][1], &size))
            return size > 1 ? (int)rank : HD_NO_RANK;
    }
    return HD_NO_RANK;
}
