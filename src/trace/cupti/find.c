#include "trace/cupti/find.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef bool acceptor(const char *path);

// Under a toolkit, /usr, a conda environment, a virtual environment, or a folder of Python packages.
#define LAYOUTS                                                                                         \
    "{.,lib64,lib,extras/CUPTI/lib64,targets/*/lib,lib/*-linux-gnu,{lib/python3*/*-packages,.}/nvidia/" \
    "cu{da_cupti,[0-9]*}/lib}"

static bool look_in(const char *root, acceptor *accept) {
    if (!root || !*root || strlen(root) >= PATH_MAX) return false;
    char pattern[2 * PATH_MAX + 256], *to = pattern;
    for (; *root; *to++ = *root++)
        if (strchr("*?[]{},\\", *root)) *to++ = '\\';
    snprintf(to, 256, "/" LAYOUTS "/libcupti.so*");

    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    bool is_taken = false;
    for (size_t i = 0; i < found.gl_pathc && !is_taken; i++) is_taken = accept(found.gl_pathv[i]);
    globfree(&found);
    return is_taken;
}

static bool look_at(const char *path, acceptor *accept) {
    struct stat facts;
    if (stat(path, &facts) != 0) return false;
    return S_ISDIR(facts.st_mode) ? look_in(path, accept) : accept(path);
}

// In the folder above the program's, and then above the one that it links to.
static bool look_beside(const char *program, acceptor *accept) {
    char *folders = strdup(getenv("PATH") ?: ""), path[PATH_MAX], target[PATH_MAX];
    bool is_found = false;
    for (char *rest = folders, *folder; !is_found && (folder = strsep(&rest, ":"));) {
        snprintf(path, sizeof path, "%s/%s", folder, program);
        is_found = *folder && access(path, X_OK) == 0 && realpath(path, target);
    }
    free(folders);
    return is_found && (look_in(dirname(dirname(path)), accept) || look_in(dirname(dirname(target)), accept));
}

static int note_if_cupti(struct dl_phdr_info *library, size_t bytes, void *path) {
    (void)bytes;
    if (!strstr(library->dlpi_name, "libcupti.so")) return 0;
    snprintf(path, PATH_MAX, "%s", library->dlpi_name);
    return 1;
}

// One that the program has loaded comes first, as PyTorch's is: two in one process disturb each other.
bool find_cupti(const char *given, const char *configured, acceptor *accept) {
    if (given) return look_at(given, accept);
    char loaded[PATH_MAX];
    return (dl_iterate_phdr(note_if_cupti, loaded) && accept(loaded)) || look_at(configured, accept) ||
           look_in(getenv("CUDA_HOME"), accept) || look_in(getenv("CUDA_PATH"), accept) ||
           look_beside("nvcc", accept) || look_in(getenv("CONDA_PREFIX"), accept) ||
           look_in(getenv("VIRTUAL_ENV"), accept) || look_beside("python3", accept) ||
           look_in("/usr/local/cuda", accept) || look_in("/opt/cuda", accept) || look_in("/usr", accept) ||
           accept("libcupti.so.13") || accept("libcupti.so.12") || accept("libcupti.so");
}
