// What the program has allocated and not freed.
#pragma once

#include "runtime/blocks.h"

void hd_usage_add(hd_block *block);
void hd_usage_remove(hd_block *block); // needs the blocks' lock

// On stderr, the largest first. Silent if there is nothing.
void hd_usage_list_leaks(void);
