// The loader: segments, relocations, symbols, and which devices an object fits.
#include "code_object.h"

#include "complaint.h"
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

enum { OS_ABI_HSA = 64, METADATA_NOTE = 32, RELATIVE_64 = 13, PAGE_BYTES = 4096, MACHINE_MASK = 0xff };

// From LLVM's "User Guide for AMDGPU Backend". Only those that the tests need.
static const struct {
    unsigned machine;
    bool is_interpretable;
    const char *devices;
} machines[] = {
    {0x3f, false, " gfx90a "},
    {0x4c, true, " gfx942 "},
    {0x5f, true, " gfx942 gfx950 "},
    {0x36, false, " gfx1030 "},
    {0x53, false, " gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 "},
};
enum { MACHINE_COUNT = sizeof machines / sizeof *machines };

static unsigned find_machine(const code_object *object) {
    unsigned i = 0;
    while (i < MACHINE_COUNT && machines[i].machine != (object->header->e_flags & MACHINE_MASK)) i++;
    return i;
}

static bool mode_fits(unsigned setting, const char *device, const char *mode) {
    enum { UNSUPPORTED, ANY, OFF, ON };
    const char *named = strstr(device, mode);
    return setting <= ANY || (named && named[strlen(mode)] == (setting == ON ? '+' : '-'));
}

bool code_object_fits(const code_object *object, const char *device) {
    unsigned machine = find_machine(object), flags = object->header->e_flags;
    size_t length = strcspn(device, ":");
    const char *listed = machine < MACHINE_COUNT ? machines[machine].devices : "";
    listed = memmem(listed, strlen(listed), device, length);
    return (listed && listed[length] == ' ' && mode_fits(flags >> 8 & 3, device, ":xnack") &&
            mode_fits(flags >> 10 & 3, device, ":sramecc")) ||
           complain("an object with the flags %#x does not fit %s", flags, device);
}

bool code_object_is_interpretable(const code_object *object) {
    return find_machine(object) < MACHINE_COUNT && machines[find_machine(object)].is_interpretable;
}

unsigned code_object_version(const code_object *object) { return object->header->e_ident[EI_ABIVERSION] + 2U; }

static const void *in_image(const code_object *object, uint64_t offset) {
    return (const char *)object->header + offset;
}

static uint64_t round_up(uint64_t number, uint64_t step) { return (number + step - 1) / step * step; }

static void find_notes(code_object *object, const Elf64_Phdr *segment) {
    for (uint64_t at = segment->p_offset; at < segment->p_offset + segment->p_filesz;) {
        const Elf64_Nhdr *note = in_image(object, at);
        at += sizeof *note + round_up(note->n_namesz, 4);
        if (note->n_type == METADATA_NOTE && strcmp((const char *)(note + 1), "AMDGPU") == 0)
            object->notes = in_image(object, at);
        at += round_up(note->n_descsz, 4);
    }
}

static bool load_segments(code_object *object) {
    const Elf64_Phdr *first = in_image(object, object->header->e_phoff), *end = first + object->header->e_phnum;
    for (const Elf64_Phdr *each = first; each < end; each++)
        if (each->p_type == PT_LOAD) object->bytes = round_up(each->p_vaddr + each->p_memsz, PAGE_BYTES);
    if (!object->bytes) return complain("the object has nothing to load");
    object->base = memset(aligned_alloc(PAGE_BYTES, object->bytes), 0, object->bytes);

    for (const Elf64_Phdr *each = first; each < end; each++) {
        if (each->p_type == PT_NOTE) find_notes(object, each);
        if (each->p_type != PT_LOAD) continue;
        if (object->segment_count == MOST_SEGMENTS) return complain("the object has too many segments");
        char *contents = memcpy(object->base + each->p_vaddr, in_image(object, each->p_offset), each->p_filesz);
        // LLVM widens a load of a constant up to the constant's alignment.
        uint64_t bytes = round_up(each->p_vaddr + each->p_memsz, 16) - each->p_vaddr;
        region loaded = {(uintptr_t)contents, bytes, contents, each->p_flags & PF_W};
        object->segments[object->segment_count++] = loaded;
        if (each->p_flags & PF_X) object->text = loaded;
    }
    object->decoded = (struct instruction **)calloc(object->text.bytes / 4 + 1, sizeof *object->decoded);
    return object->notes || complain("the object has no metadata");
}

typedef struct {
    const void *entries;
    size_t count;
    const char *strings;
} table;

static table find_table(const code_object *object, unsigned type) {
    const Elf64_Shdr *sections = in_image(object, object->header->e_shoff);
    for (const Elf64_Shdr *each = sections; each < sections + object->header->e_shnum; each++)
        if (each->sh_type == type)
            return (table){in_image(object, each->sh_offset), each->sh_size / each->sh_entsize,
                           in_image(object, sections[each->sh_link].sh_offset)};
    return (table){0};
}

static bool relocate(const code_object *object) {
    table relocations = find_table(object, SHT_RELA);
    for (size_t i = 0; i < relocations.count; i++) {
        const Elf64_Rela *each = (const Elf64_Rela *)relocations.entries + i;
        if (ELF64_R_TYPE(each->r_info) != RELATIVE_64)
            return complain("the object has a relocation of the unknown type %lu", ELF64_R_TYPE(each->r_info));
        uint64_t address = (uintptr_t)object->base + (uint64_t)each->r_addend;
        memcpy(object->base + each->r_offset, &address, sizeof address);
    }
    return true;
}

static region region_of(const code_object *object, const Elf64_Sym *symbol) {
    char *contents = object->base + symbol->st_value;
    return (region){(uintptr_t)contents, symbol->st_size, contents, false};
}

region code_object_symbol(const code_object *object, const char *name) {
    table symbols = find_table(object, SHT_DYNSYM);
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *each = (const Elf64_Sym *)symbols.entries + i;
        if (each->st_shndx != SHN_UNDEF && strcmp(symbols.strings + each->st_name, name) == 0)
            return region_of(object, each);
    }
    return (region){0};
}

region code_object_function_at(const code_object *object, uint64_t address) {
    table symbols = find_table(object, SHT_DYNSYM);
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *each = (const Elf64_Sym *)symbols.entries + i;
        if (ELF64_ST_TYPE(each->st_info) == STT_FUNC && region_of(object, each).start == address)
            return region_of(object, each);
    }
    return (region){0};
}

static bool check_header(const Elf64_Ehdr *header) {
    return (memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_OSABI] == OS_ABI_HSA &&
            header->e_machine == EM_AMDGPU && header->e_type == ET_DYN) ||
           complain("the image is no linked code object for HSA");
}

code_object *code_object_load(const void *image) {
    code_object *object = calloc(1, sizeof *object);
    object->header = image;
    if (check_header(image) && load_segments(object) && relocate(object)) return object;
    code_object_free(object);
    return NULL;
}

void code_object_free(code_object *object) {
    for (kernel *next; object->kernels; object->kernels = next) {
        next = object->kernels->next;
        free(object->kernels);
    }
    for (size_t i = 0; object->decoded && i < object->text.bytes / 4; i++) free(object->decoded[i]);
    free((void *)object->decoded);
    free(object->base);
    free(object);
}
