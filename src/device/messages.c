// The slow paths of printf and assert. passes/lower_printf.c and passes/merge_assertions.c write the calls.
#include "image/messages.h"
#include "text/conversion.h"

#include <stddef.h>

#define SHARED __attribute__((noinline))
#define KEEP_SHORT _Pragma("clang loop unroll(disable) vectorize(disable)")

// True for the first.
static bool count(hd_tally *tally) {
    uint32_t before = __atomic_fetch_add(&tally->low, 1, __ATOMIC_RELAXED);
    if (before == UINT32_MAX) __atomic_fetch_add(&tally->high, 1, __ATOMIC_RELAXED);
    return before == 0;
}

// For a format that the compiler could not read: the precision of the %s that prints an argument, or 0 if none does.
SHARED int hd_text_limit_(const unsigned char *format, unsigned argument, int argument_before) {
    int precision = HD_NO_NUMBER;
    unsigned taken = 0;
    bool is_inside = false;
    KEEP_SHORT for (unsigned char before = 0, c; format && (c = *format); before = c, format++) {
        bool goes_on = is_inside ? hd_is_filler(c, before) : c == '%', ends = is_inside && !goes_on;
        if (ends && c == 's' && taken == argument) return precision == HD_STAR ? argument_before : precision;
        taken += is_inside && (c == '*' || (ends && hd_takes_value(c)));
        if (!is_inside) precision = HD_NO_NUMBER;
        if (c == '.') precision = 0;
        if (c == '*' && precision == 0) precision = HD_STAR;
        if (c >= '0' && c <= '9' && precision >= 0 && precision < INT32_MAX / 10)
            precision = precision * 10 + (c - '0');
        is_inside = goes_on;
    }
    return 0;
}

// A negative limit is none.
SHARED uint32_t hd_text_length_(const char *text, int limit) {
    if (!text) return 0;
    if (limit < 0 || limit > HD_LONGEST_TEXT) limit = HD_LONGEST_TEXT;
    int length = 0;
    KEEP_SHORT while (length < limit && text[length]) length++;
    return (uint32_t)length;
}

// Whole words, since each store may cross a bus. Gives the word after them.
SHARED uint64_t *hd_put_text_(uint64_t *to, const unsigned char *text, uint32_t length) {
    uint64_t word = 0;
    KEEP_SHORT for (uint32_t i = 0; i < length; i++) {
        word |= (uint64_t)text[i] << i % 8 * 8;
        if (i % 8 < 7) continue;
        *to++ = word;
        word = 0;
    }
    *to = word;
    return to + 1;
}

// NULL if it does not fit. Then no later call does, so that an item's output has no holes.
SHARED hd_print_record *hd_begin_record_(hd_ledger *ledger, uint64_t words, uint32_t format_length,
                                         uint32_t argument_count) {
    uint32_t capacity = ledger->capacity, start = __atomic_load_n(&ledger->used, __ATOMIC_RELAXED);
    if (start <= capacity)
        start = __atomic_fetch_add(&ledger->used, words > capacity ? capacity + 1 : (uint32_t)words, __ATOMIC_RELAXED);
    if (start + words > capacity) {
        if (count(&ledger->dropped)) ledger->mailbox->drop_mark = ledger->mark;
        return NULL;
    }
    hd_print_record *record = (hd_print_record *)(ledger->mailbox->records + start);
    *record = (hd_print_record){ledger->mark, (uint32_t)words, format_length, (uint16_t)argument_count, false};
    return record;
}

// Each assertion takes a place of its own, so a million failures of one leave room for the others. An item calls
// this once, and a call would give a GPU's kernel a stack. The first item gets the place, and the others NULL.
__attribute__((always_inline)) hd_failure *hd_record_failure_(hd_ledger *ledger, const hd_assertion *failed,
                                                              uint64_t dimensions, uint64_t x, uint64_t y, uint64_t z) {
    uint32_t place = 0, holder = 0;
    KEEP_SHORT for (; place < HD_MOST_FAILURES; place++) {
        holder = 0;
        __atomic_compare_exchange_n(&ledger->keys[place], &holder, failed->key, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
        if (!holder || holder == failed->key) break;
    }
    count(&ledger->failed[place]);
    if (holder) return NULL;
    hd_failure *failure = &ledger->mailbox->failures[place];
    KEEP_SHORT for (uint32_t i = 0; i < failed->words; i++) failure->text[i] = failed->text[i];
    failure->item[0] = x, failure->item[1] = y, failure->item[2] = z;
    failure->dimensions = dimensions;
    return failure;
}
