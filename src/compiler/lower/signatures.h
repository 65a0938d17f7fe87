#pragma once

#include "image/container.h"

// The host packs arguments and a device unpacks them, so both must have read the same kernels.
void require_same_kernels(const hd_container *host, const hd_container *pass, const char *source,
                          const char *pass_name);

// The host's linker decides which file supplies a function, so it must see each.
void require_host_functions(const hd_container *host, const hd_container *pass, const char *source,
                            const char *pass_name);
