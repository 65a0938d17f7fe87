// What the program has allocated and not freed.
#pragma once

#include "runtime/blocks.h"

#include <heddle/subscriber.h>

// As things stood under the blocks' lock.
typedef struct {
    hd_block block;
    size_t live_bytes;
} hd_usage_change;

void hd_usage_add(hd_block *block);

// The first needs the blocks' lock, and the second must follow without it.
hd_usage_change hd_usage_remove(hd_block *block);
void hd_usage_trace(hd_trace_kind kind, const hd_usage_change *change);

// On stderr, the largest first. Silent if there is nothing.
void hd_usage_list_leaks(void);
