#include "tool/binary.h"

#include "text/words.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CUT_SHORT "is cut short or damaged; build it or copy it again"

typedef struct {
    const char *path, *member;
    binary *found;
} reading;

PRINTF_LIKE(2) static bool refuse(const reading *from, const char *format, ...) {
    if (from->member)
        fprintf(stderr, "heddle: '%s' in '%s' ", from->member, from->path);
    else
        fprintf(stderr, "heddle: '%s' ", from->path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

static hd_read_result check_images(const hd_container *container) {
    hd_read_result result = HD_READ_OK;
    for (uint32_t i = 0; i < container->image_count && result == HD_READ_OK; i++) {
        char *code = NULL;
        if (container->images[i].format != HD_FORMAT_NATIVE) result = hd_image_unpack(&container->images[i], &code);
        free(code);
    }
    return result;
}

// The unit keeps a copy of the container that starts at `bytes`.
static hd_read_result add_unit(const reading *from, const char *bytes, size_t size) {
    hd_container in_place;
    hd_read_result result = hd_container_read(bytes, size, &in_place);
    size = in_place.stored_bytes;
    hd_container_release(&in_place);
    if (result != HD_READ_OK) return result;

    unit *units = reallocarray(from->found->units, from->found->count + 1, sizeof *units);
    if (!units) return HD_READ_NO_MEMORY;
    from->found->units = units;
    unit *added = &units[from->found->count++];
    *added = (unit){.member = from->member ? strdup(from->member) : NULL, .bytes = malloc(size)};
    if (!added->bytes) return HD_READ_NO_MEMORY;
    result = hd_container_read(memcpy(added->bytes, bytes, size), size, &added->container);
    return result == HD_READ_OK ? check_images(&added->container) : result;
}

// A linker joins the objects' sections, and may put zeros between them.
static bool read_section(const reading *from, const char *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        if (!bytes[at]) {
            at++;
            continue;
        }
        hd_read_result result = add_unit(from, bytes + at, size - at);
        if (result == HD_READ_NO_MEMORY) return refuse(from, "does not fit in memory");
        if (result == HD_READ_NEWER)
            return refuse(from,
                          "was built by a newer Heddle (container version %u; this one reads up to %d); update it",
                          hd_container_version(bytes + at), HD_CONTAINER_VERSION);
        if (result != HD_READ_OK) return refuse(from, "has a damaged image; build it or copy it again");
        at += from->found->units[from->found->count - 1].container.stored_bytes;
    }
    return true;
}

static bool is_bitcode(const hd_container *container) {
    return container->image_count && container->images[0].format == HD_FORMAT_BITCODE;
}

// A link leaves the bitcode beside the images that it made of it.
static unit_kind kind_of(const hd_container *container, const unit *others, size_t count) {
    if (!is_bitcode(container)) return UNIT_IMAGES;
    for (size_t i = 0; i < count; i++)
        if (others[i].container.link_id == container->link_id && !is_bitcode(&others[i].container))
            return UNIT_FUNCTIONS;
    return container->kernel_count ? UNIT_UNFINISHED : UNIT_FUNCTIONS;
}

static bool read_elf(const reading *from, Elf *elf) {
    GElf_Ehdr header;
    size_t names, section_count, first = from->found->count;
    if (!gelf_getehdr(elf, &header)) return refuse(from, CUT_SHORT);
    if (!header.e_shoff) return refuse(from, "has had its section headers removed; use a copy that has them");
    if (elf_getshdrnum(elf, &section_count) != 0 || !section_count || elf_getshdrstrndx(elf, &names) != 0)
        return refuse(from, CUT_SHORT);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr about;
        const char *name = gelf_getshdr(section, &about) ? elf_strptr(elf, names, about.sh_name) : NULL;
        if (!name) return refuse(from, CUT_SHORT);
        if (strcmp(name, HD_CONTAINER_SECTION) != 0 && strcmp(name, HD_BITCODE_SECTION) != 0) continue;
        if (about.sh_type == SHT_NOBITS) return refuse(from, "has debug information only; use the file that it is for");
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (!data) return refuse(from, CUT_SHORT);
        if (!read_section(from, data->d_buf, data->d_size)) return false;
    }
    unit *units = from->found->units;
    for (size_t i = first, end = from->found->count; i < end; i++)
        units[i].kind = kind_of(&units[i].container, units + first, end - first);
    return true;
}

static bool starts_with(Elf *file, const char *magic) {
    size_t size = 0;
    const char *bytes = elf_rawfile(file, &size);
    return bytes && size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

// An archive may also hold its index, and files of any other kind.
static bool read_file(const reading *from, Elf *file) {
    if (elf_kind(file) == ELF_K_ELF) return read_elf(from, file);
    if (starts_with(file, ELFMAG)) return refuse(from, CUT_SHORT);
    if (starts_with(file, "BC\xc0\xde"))
        return refuse(from, "is LLVM bitcode, as -flto makes; use the linked file, or build without -flto");
    if (starts_with(file, "!<thin>")) return refuse(from, "is a thin archive; use the objects that it names");
    return from->member ||
           refuse(from, "is not an object, archive, library or program; name a file that heddle-cc built");
}

// Only the index tells that whole members are missing.
static bool holds_all_of_its_index(Elf *archive, off_t size) {
    size_t count = 0;
    const Elf_Arsym *symbols = elf_getarsym(archive, &count);
    for (size_t i = 0; i < count; i++)
        if (symbols[i].as_name && symbols[i].as_off >= (size_t)size) return false;
    return symbols;
}

static bool read_archive(reading from, int descriptor, Elf *archive, off_t size) {
    bool is_sound = true, has_index = false;
    off_t end = sizeof "!<arch>\n" - 1;
    Elf_Cmd next = ELF_C_READ_MMAP;
    for (Elf *member; is_sound && (member = elf_begin(descriptor, next, archive));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        from.member = header ? header->ar_name : "?";
        end = elf_getbase(member) + (header ? header->ar_size : 0);
        has_index |= strcmp(from.member, "/") == 0;
        is_sound = read_file(&from, member);
        next = elf_next(member);
        elf_end(member);
    }
    from.member = NULL;
    bool is_whole = end + end % 2 == size && (!has_index || holds_all_of_its_index(archive, size));
    return is_sound && (is_whole || refuse(&from, CUT_SHORT));
}

bool read_binary(const char *path, binary *out) {
    *out = (binary){0};
    reading from = {path, NULL, out};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return refuse(&from, "cannot be opened: %s", strerror(errno));
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return refuse(&from, "is not a file; name an object, archive, library or program");
    }
    elf_version(EV_CURRENT);
    Elf *file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool is_sound;
    if (!file)
        is_sound = refuse(&from, CUT_SHORT);
    else
        is_sound =
            elf_kind(file) == ELF_K_AR ? read_archive(from, descriptor, file, status.st_size) : read_file(&from, file);
    elf_end(file);
    close(descriptor);
    return is_sound;
}

void release_binary(binary *file) {
    for (size_t i = 0; i < file->count; i++) {
        hd_container_release(&file->units[i].container);
        free(file->units[i].bytes);
        free(file->units[i].member);
    }
    free(file->units);
}
