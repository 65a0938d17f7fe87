// Targets as people spell them: by Heddle's names, or by DPC++'s aliases and triples. Unknown names are fatal, and
// `origin` says where they stood.
#pragma once

#include "compiler/support/memory.h"
#include "image/architectures.h"

// The words of a list, however they are separated.
strings split_list(const char *list);

strings architecture_names(hd_family_id family);

hd_target parse_target(hd_family_id family, const char *word, const char *origin);

// One entry of -fsycl-targets. A triple gives a family, and may leave the architecture NULL.
typedef struct {
    hd_family_id family;
    hd_target target;
} sycl_target;
sycl_target parse_sycl_target(const char *word, const char *origin);
