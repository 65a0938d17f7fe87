// Where kernels leave printf's arguments and their failed assertions. Compiled objects know this layout, so a change
// needs a new HD_MODULE_VERSION.
//
// Items claim room with atomics in the device's own memory, and fill it with plain stores to the host's. Not every GPU
// has atomics across its bus, and the host's memory can still be read after a fault.
#pragma once

#include <stdint.h>

enum { HD_MOST_FAILURES = 16, HD_FAILURE_BYTES = 2048, HD_LONGEST_TEXT = 1 << 30 };

// One assertion in one kernel, as the compiler lays it out among the constants.
typedef struct {
    uint32_t key; // a hash of the text, and never 0
    uint32_t words;
    uint64_t text[]; // ends with a zero byte
} hd_assertion;

// What a failed hd_at passes to hd_view_fault_, word by word.
typedef struct {
    uint32_t label;
    uint8_t space, rank; // a rank of 0 marks an assertion
    int64_t indices[6], extents[6];
} hd_view_fault;

// The first item that failed an assertion.
typedef struct {
    uint64_t dimensions; // of its range; 0 while there is none
    uint64_t item[3];
    hd_view_fault view;
    uint64_t text[HD_FAILURE_BYTES / 8];
} hd_failure;

typedef enum { HD_PRINT_INTEGER, HD_PRINT_FLOAT, HD_PRINT_DOUBLE, HD_PRINT_TEXT } hd_print_kind;

// One call of printf. These follow it, each padded to whole words: the format and a zero byte; one byte with the kind
// of each argument; and each argument's word. After a text's word, which is its address, come its length, and its bytes
// and a zero.
typedef struct {
    uint32_t mark; // the ledger's. Any other ends the records, so the buffer need never be cleared
    uint32_t words;
    uint32_t format_length;
    uint16_t argument_count;
    uint16_t is_whole; // a fault may stop an item halfway
} hd_print_record;

// In the host's memory.
typedef struct {
    hd_failure failures[HD_MOST_FAILURES];
    uint64_t drop_mark; // the ledger's mark, once a call has not fitted
    uint64_t records[];
} hd_mailbox;

// In halves, since 64-bit atomics are optional in OpenCL.
typedef struct {
    uint32_t low, high;
} hd_tally;

// In the device's memory. The launch block points to it.
typedef struct {
    hd_mailbox *mailbox;
    uint32_t mark;
    uint32_t capacity, used; // words of records
    hd_tally dropped;
    uint32_t keys[HD_MOST_FAILURES];
    hd_tally failed[HD_MOST_FAILURES + 1]; // the last counts the assertions that found no place
} hd_ledger;

static inline uint64_t hd_text_words(uint64_t length) { return length / 8 + 1; }
