#include "tool/trace/spools.h"

#include "runtime/arithmetic.h"
#include "tool/trace/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 20 };

static void *known_paths;

// The path is absolute, since the program may change its folder.
bool make_spool_folder(const char *parent, spool_folder *folder) {
    char *absolute = realpath(parent, NULL);
    if (!absolute) return false;
    *folder = (spool_folder){.path = formatted("%s/heddle-trace-XXXXXX", absolute)};
    free(absolute);
    return mkdtemp(folder->path);
}

static void for_each_file(spool_folder *folder, void (*take)(spool_folder *folder, char *path)) {
    DIR *listing = opendir(folder->path);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (*entry->d_name != '.') take(folder, formatted("%s/%s", folder->path, entry->d_name));
    closedir(listing);
}

static void remove_file(spool_folder *folder, char *path) {
    (void)folder;
    unlink(path);
    free(path);
}

void remove_spool_folder(spool_folder *folder) {
    for_each_file(folder, remove_file);
    rmdir(folder->path);
    tdestroy(known_paths, free);
    free(folder->spools);
    free(folder->path);
}

static int compare_paths(const void *a, const void *b) { return strcmp(a, b); }

static void add_if_new(spool_folder *folder, char *path) {
    if (*(char **)or_out_of_memory(tsearch(path, &known_paths, compare_paths)) != path) {
        free(path);
        return;
    }
    folder->spools = or_out_of_memory(reallocarray(folder->spools, folder->count + 1, sizeof(spool)));
    folder->spools[folder->count++] = (spool){.path = path};
}

static size_t read_part(const spool *from, void *to, size_t bytes, uint64_t offset) {
    int file = open(from->path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    ssize_t got = pread(file, to, bytes, (off_t)offset);
    close(file);
    return got < 0 ? 0 : (size_t)got;
}

static int compare_processes(const void *a, const void *b) {
    const hd_spool_header *first = &((const spool *)a)->header, *second = &((const spool *)b)->header;
    if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
    return (first->pid > second->pid) - (first->pid < second->pid);
}

void refresh_spools(spool_folder *folder) {
    for_each_file(folder, add_if_new);
    for (size_t i = 0; i < folder->count; i++) {
        hd_spool_header *header = &folder->spools[i].header;
        read_part(&folder->spools[i], header, sizeof *header, 0);
        header->program[sizeof header->program - 1] = '\0';
    }
    if (folder->count) qsort(folder->spools, folder->count, sizeof(spool), compare_processes);
}

void read_spool(spool *from, spool_cursor *cursor, spool_visitor *visit) {
    static unsigned char buffer[READ_BYTES];
    cursor->offset = hd_max(cursor->offset, HD_SPOOL_HEADER_BYTES);
    while (cursor->offset < from->header.end) {
        size_t bytes =
            read_part(from, buffer, hd_min(sizeof buffer, from->header.end - cursor->offset), cursor->offset);
        const unsigned char *done = buffer;
        hd_trace_event event;
        for (const unsigned char *next; (next = hd_spool_decode(&cursor->context, done, buffer + bytes, &event));
             done = next)
            visit(from, &event);
        // Otherwise the buffer has only cut a record.
        if (done == buffer) {
            from->is_damaged = true;
            return;
        }
        cursor->offset += (size_t)(done - buffer);
    }
}

char *name_of_process(const spool *of) {
    const hd_spool_header *header = &of->header;
    return header->rank == HD_NO_RANK ? copy_or_null(header->program)
                                      : formatted("%s (rank %d)", header->program, header->rank);
}
