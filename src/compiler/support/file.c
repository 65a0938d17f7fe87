#include "compiler/support/file.h"

#include "compiler/support/memory.h"
#include "compiler/support/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

buffer read_descriptor(int descriptor, const char *name) {
    struct stat status;
    size_t capacity = (fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0) + 4096;
    buffer contents = {allocate(capacity), 0};
    for (;;) {
        contents.data = make_room(contents.data, contents.size + 1, &capacity, 1);
        ssize_t got = read(descriptor, contents.data + contents.size, capacity - contents.size - 1);
        if (got < 0) fatal("cannot read '%s': %s", name, strerror(errno));
        if (got == 0) return contents;
        contents.size += (size_t)got;
    }
}

buffer read_file(const char *path) {
    if (equals(path, "-")) return read_descriptor(STDIN_FILENO, "standard input");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fatal("cannot read '%s': %s", path, strerror(errno));
    buffer contents = read_descriptor(descriptor, path);
    close(descriptor);
    return contents;
}

static bool write_all(int descriptor, const char *data, size_t size) {
    for (ssize_t written; size; data += written, size -= (size_t)written) {
        written = write(descriptor, data, size);
        if (written < 0) return false;
    }
    return true;
}

void write_descriptor(int descriptor, const void *data, size_t size, const char *name) {
    if (write_all(descriptor, data, size)) return;
    if (errno == EPIPE) exit(1); // the reader has seen enough
    fatal("cannot write '%s': %s", name, strerror(errno));
}

void write_file(const char *path, const void *data, size_t size) {
    if (equals(path, "-")) {
        write_descriptor(STDOUT_FILENO, data, size, "standard output");
        return;
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor >= 0 && write_all(descriptor, data, size) && close(descriptor) == 0) return;
    const char *cause = strerror(errno);
    if (descriptor >= 0 && is_regular_file(path)) unlink(path);
    fatal("cannot write '%s': %s", path, cause);
}

hd_container read_container(const char *path) {
    buffer contents = read_file(path);
    hd_container container;
    if (hd_container_read(contents.data, contents.size, &container) != HD_READ_OK)
        fatal("the temporary file '%s' is damaged; check that its disk has room", path);
    return container;
}

buffer serialize_container(const hd_container *container) {
    buffer bytes;
    if (!hd_container_write(container, &bytes.data, &bytes.size)) fatal("out of memory");
    return bytes;
}

bool buffer_contains(buffer haystack, const char *needle) {
    return haystack.size && memmem(haystack.data, haystack.size, needle, strlen(needle));
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *with_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path_name(path), '.');
    return format("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, extension);
}

char *path_stem(const char *path) { return with_extension(path_name(path), ""); }

char *path_folder(const char *path) { return copy_text(path, (size_t)(path_name(path) - path)); }
