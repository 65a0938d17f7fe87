// The pool that keeps freed blocks for reuse.
//
// A block is handed out again only when the work that preceded its release has finished. Stream order alone would
// not do: the host, another queue or another library may touch new memory at once.
//
// Under AddressSanitizer the CPU's blocks are neither rounded up nor kept, so that it sees each end and each release.
#pragma once

#include "runtime/blocks.h"

// Gives a live block, which is in the index.
hd_status hd_pool_take(hd_device *device, hd_space space, size_t bytes, hd_block **out);

// Whether hd_pool_take might give that block for so many bytes.
bool hd_pool_suits(const hd_block *block, size_t bytes);

// Takes back a block, marked as freed, that no work uses any more.
void hd_pool_give(hd_block *block);

// Likewise, but for work that is on `stream` now. Where no event can be had, it waits for that work.
hd_status hd_pool_give_after(hd_block *block, void *stream);

// Waits for the freed blocks' work, and returns them all to the system.
void hd_pool_release_unused(hd_device *device);
