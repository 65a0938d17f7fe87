#include "compiler/driver/scratch.h"

#include "compiler/support/memory.h"
#include "compiler/support/report.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *folder;

const char *scratch_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        if (!parent || !*parent) parent = "/tmp";
        folder = mkdtemp(format("%s/heddle-XXXXXX", parent));
        if (!folder)
            fatal("cannot make a temporary folder in '%s': %s; set TMPDIR to a writable one", parent, strerror(errno));
    }
    return format("%s/%s", folder, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

__attribute__((destructor)) void remove_scratch(void) {
    if (folder) nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    folder = NULL;
}
