#include "array/libraries/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct folder {
    struct folder *_Atomic next;
    char path[];
} folder;

static folder *_Atomic package_folders;

bool hd_array_search_packages_(const char *path) {
    folder *added = calloc(1, sizeof *added + strlen(path) + 1), *_Atomic *end = &package_folders;
    if (!added) return hd_refuse(HD_ERROR_MEMORY, "the host is out of memory; free some");
    memcpy(added->path, path, strlen(path) + 1);
    while (*end) end = &(*end)->next;
    *end = added;
    return true;
}

bool hd_find_function(void *handle, void *to, const char *format, ...) {
    char name[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    void *address = dlsym(handle, name);
    memcpy(to, &address, sizeof address);
    return address;
}

static bool is_skipped(const char *name) {
    const char *separators = ",;: \t\r\n", *given = getenv("HEDDLE_SKIP_LIBRARIES");
    char *list = given ? strdup(given) : NULL, *rest = list;
    bool is_listed = false;
    while (rest && !is_listed) {
        const char *word = strsep(&rest, separators);
        is_listed = strcasecmp(word, name) == 0 || strcasecmp(word, "all") == 0;
    }
    free(list);
    return is_listed;
}

// One that does not bind stays loaded, since it may have started threads.
static PRINTF_LIKE(4) bool try_path(outside_library *library, hd_queue *queue, int flags, const char *format, ...) {
    char path[PATH_MAX], version[VERSION_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL | flags);
    struct link_map *map;
    if (!handle || !library->bind(handle, queue, version) || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) return false;
    snprintf(library->description, sizeof library->description, "%s, %s", version, map->l_name);
    return true;
}

static bool try_file(outside_library *library, hd_queue *queue, const library_file *of) {
    if (try_path(library, queue, RTLD_NOLOAD, "%s", of->file)) return true;
    for (const folder *each = package_folders; each && of->wheel_folder; each = each->next)
        if (try_path(library, queue, 0, "%s/%s/%s", each->path, of->wheel_folder, of->file)) return true;
    if (try_path(library, queue, 0, "%s", of->file)) return true;
    const char *toolkits[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (size_t i = 0; i < sizeof toolkits / sizeof *toolkits; i++)
        if (toolkits[i] && try_path(library, queue, 0, "%s/lib64/%s", toolkits[i], of->file)) return true;
    return false;
}

const char *hd_load_library(outside_library *library, hd_queue *queue) {
    pthread_mutex_lock(&library->lock);
    if (!library->was_sought && !is_skipped(library->name))
        for (const library_file *each = library->files; each->file && !try_file(library, queue, each);) each++;
    library->was_sought = true;
    pthread_mutex_unlock(&library->lock);
    return *library->description ? library->description : NULL;
}

const char *hd_array_library_(hd_queue *queue, library_use use) {
    if (use == USE_FOURIER) return hd_cufft_for(queue);
    const char *nvidia = use == USE_PRODUCTS ? hd_cublas_for(queue) : hd_cusolver_for(queue);
    if (nvidia) return nvidia;
    return use == USE_PRODUCTS ? hd_openblas_for(queue) : hd_lapack_description();
}
