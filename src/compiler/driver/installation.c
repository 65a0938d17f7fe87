#include "compiler/driver/installation.h"

#include "compiler/support/memory.h"
#include "compiler/support/report.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

const char *installed_path(const char *relative) {
    static const char *root;
    if (!root) {
        char *program = realpath("/proc/self/exe", NULL);
        if (!program) fatal("cannot find heddle-cc's own folder: %s; is /proc mounted?", strerror(errno));
        root = dirname(dirname(program));
    }
    return format("%s/%s", root, relative);
}
