#pragma once

#include "image/container.h"

// What one pass found in the source.
typedef struct {
    hd_container found;
    const char *name, *prefix;
} reading;

// The host packs arguments and a device unpacks them, so both must have read the same kernels. And the host's linker
// decides which file supplies an HD_FUNCTION, so it must see each.
void require_same_definitions(const reading *host, const reading *pass);
