// Prints each AMD architecture of our table: its name, its modes, and the generic architecture that covers it.
#include "image/architectures.h"

#include <stdio.h>

static const char *generic_of(const hd_architecture *member) {
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++)
        if (each->reach == HD_REACH_GENERIC && each->level == member->generic) return each->name;
    return "-";
}

int main(void) {
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++)
        if (each->family == HD_FAMILY_HIP)
            printf("%s :%s:%s %s\n", each->name, each->modes & HD_MODE_SRAMECC ? "sramecc" : "",
                   each->modes & HD_MODE_XNACK ? "xnack" : "", generic_of(each));
}
