#include "tool/trace/output.h"

#include "tool/trace/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const char *path, int error) {
    fprintf(stderr,
            "heddle trace: cannot write %s (%s); give -o a file in a folder that you may write and that has room\n",
            path, strerror(error));
    return false;
}

static bool is_special(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode);
}

static void release(output *out) {
    free(out->path);
    free(out->draft);
}

// Through a link, its target is replaced.
bool open_output(const char *path, output *out) {
    if (is_special(path)) {
        *out = (output){copy_or_null(path), .stream = fopen(path, "we")};
    } else {
        *out = (output){.path = realpath(path, NULL) ?: copy_or_null(path)};
        out->draft = formatted("%s.%d.part", out->path, getpid());
        out->stream = fopen(out->draft, "wxe");
    }
    if (out->stream) return true;
    fail(path, errno);
    release(out);
    return false;
}

bool can_write(const char *path) {
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && S_ISDIR(facts.st_mode)) return fail(path, EISDIR);
    if (exists && access(path, W_OK) != 0) return fail(path, errno);
    if (is_special(path)) return true;
    output trial;
    if (!open_output(path, &trial)) return false;
    fclose(trial.stream);
    if (trial.draft) unlink(trial.draft);
    release(&trial);
    return true;
}

bool close_output(output *out) {
    errno = EIO; // for a write that failed earlier, and would not now
    bool is_whole = fflush(out->stream) == 0 && !ferror(out->stream);
    is_whole &= fclose(out->stream) == 0;
    if (is_whole && out->draft) is_whole = rename(out->draft, out->path) == 0;
    if (!is_whole) fail(out->path, errno);
    if (!is_whole && out->draft) unlink(out->draft);
    release(out);
    return is_whole;
}
