#include "runtime/cache.h"

#include "image/container.h"
#include "text/sizes.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, DEFAULT_MIB = 256 };

// The folder may hold others' files. Ours, finished or not, are those with such a name.
#define SUFFIX ".heddle-program"

typedef struct {
    uint64_t version, size, checksum;
    hd_cache_key key;
} file_header;

typedef struct {
    char text[PATH_MAX];
} path;

hd_cache_key hd_cache_key_of(const hd_cache_part *parts, size_t count) {
    hd_cache_key key = {0};
    for (size_t i = 0; i < count; i++) {
        XXH128_hash_t chain[] = {{key.low, key.high}, XXH3_128bits(parts[i].bytes, parts[i].size)};
        XXH128_hash_t hash = XXH3_128bits(chain, sizeof chain);
        key = (hd_cache_key){hash.high64, hash.low64};
    }
    return key;
}

static bool read_limit(uint64_t *bytes) {
    *bytes = (uint64_t)DEFAULT_MIB << 20;
    return hd_parse_size(secure_getenv("HEDDLE_CACHE_SIZE"), bytes);
}

// Empty if there is none.
static path find_folder(void) {
    static const char *const roots[][2] = {
        {"HEDDLE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/heddle"}, {"HOME", "/.cache/heddle"}};
    path folder = {""};
    for (size_t i = 0; i < sizeof roots / sizeof *roots && !*folder.text; i++) {
        const char *root = secure_getenv(roots[i][0]);
        if (root && *root) snprintf(folder.text, sizeof folder.text, "%s%s", root, roots[i][1]);
    }
    return folder;
}

hd_status hd_cache_check_settings(bool *is_on) {
    uint64_t limit;
    if (!read_limit(&limit))
        return hd_fail(
            HD_ERROR_ARGUMENT,
            "HEDDLE_CACHE_SIZE \"%.100s\" is not understood; use a size such as 500M or 2G, or 0 for no cache",
            getenv("HEDDLE_CACHE_SIZE"));
    *is_on = limit && *find_folder().text;
    return HD_OK;
}

static path file_for(hd_cache_key key, const char *ending) {
    path file;
    snprintf(file.text, sizeof file.text, "%.4000s/%016" PRIx64 "%016" PRIx64 SUFFIX "%s", find_folder().text, key.high,
             key.low, ending);
    return file;
}

static void *read_checked(FILE *file, hd_cache_key key, size_t *size) {
    struct stat status;
    file_header header;
    if (fstat(fileno(file), &status) != 0 || fread(&header, sizeof header, 1, file) != 1 ||
        header.version != FORMAT_VERSION || header.key.high != key.high || header.key.low != key.low ||
        header.size != (uint64_t)status.st_size - sizeof header)
        return NULL;
    *size = (size_t)status.st_size - sizeof header;
    void *bytes = malloc(*size);
    if (bytes && fread(bytes, *size, 1, file) == 1 && hd_checksum(bytes, *size) == header.checksum) return bytes;
    free(bytes);
    return NULL;
}

// A file's time is that of its last use.
void *hd_cache_read(hd_cache_key key, size_t *size) {
    FILE *file = fopen(file_for(key, "").text, "rbe");
    if (!file) return NULL;
    void *bytes = read_checked(file, key, size);
    if (bytes) futimens(fileno(file), NULL);
    fclose(file);
    return bytes;
}

static void make_folders(path folder) {
    for (char *slash = folder.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder.text, S_IRWXU);
    }
    mkdir(folder.text, S_IRWXU);
}

static int is_ours(const struct dirent *entry) { return fnmatch("*" SUFFIX "*", entry->d_name, 0) == 0; }

typedef struct {
    const char *name;
    struct stat status;
} kept_file;

static int newest_first(const void *left, const void *right) {
    struct timespec a = ((const kept_file *)left)->status.st_mtim, b = ((const kept_file *)right)->status.st_mtim;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

// What a killed process left unfinished grows old, and goes the same way.
static void evict_down_to(const path *folder, uint64_t limit) {
    int handle = open(folder->text, O_DIRECTORY | O_CLOEXEC);
    if (handle < 0) return;
    struct dirent **entries = NULL;
    int count = scandirat(handle, ".", &entries, is_ours, NULL);
    kept_file *files = count > 0 ? calloc((size_t)count, sizeof *files) : NULL;
    if (files) {
        for (int i = 0; i < count; i++) fstatat(handle, files[i].name = entries[i]->d_name, &files[i].status, 0);
        qsort(files, (size_t)count, sizeof *files, newest_first);
        uint64_t total = 0;
        for (int i = 0; i < count; i++) {
            total += (uint64_t)files[i].status.st_size;
            if (total > limit) unlinkat(handle, files[i].name, 0);
        }
    }
    free(files);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    close(handle);
}

// A reader sees the whole file or none of it. After a power cut, the checksum tells.
void hd_cache_write(hd_cache_key key, const void *bytes, size_t size) {
    uint64_t limit;
    if (!read_limit(&limit) || sizeof(file_header) + size > limit) return;
    path folder = find_folder(), draft = file_for(key, ".XXXXXX");
    make_folders(folder);
    int handle = mkostemp(draft.text, O_CLOEXEC);
    if (handle < 0) return;
    file_header header = {FORMAT_VERSION, size, hd_checksum(bytes, size), key};
    bool is_whole =
        write(handle, &header, sizeof header) == sizeof header && write(handle, bytes, size) == (ssize_t)size;
    if (close(handle) != 0 || !is_whole || rename(draft.text, file_for(key, "").text) != 0) unlink(draft.text);
    evict_down_to(&folder, limit);
}
