// Reads the bitcode out of a linker's output. The linker has searched the archives and run any link-time optimiser,
// so what stands there is what the program holds.
#include "compiler/lower/stages.h"
#include "compiler/support/report.h"

#include <elf.h>
#include <llvm-c/Object.h>
#include <stdio.h>
#include <string.h>

typedef LIST(buffer) buffer_list;

static buffer_list sections_named(LLVMBinaryRef file, const char *wanted) {
    buffer_list found = {0};
    for (LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(file);
         !LLVMObjectFileIsSectionIteratorAtEnd(file, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (name && equals(name, wanted))
            APPEND(found, (buffer){(char *)LLVMGetSectionContents(section), LLVMGetSectionSize(section)});
    }
    return found;
}

static container_list containers_in(LLVMBinaryRef file, const char *section_name) {
    container_list all = {0};
    buffer_list sections = sections_named(file, section_name);
    FOR_EACH (section, sections) {
        container_list found = split_containers(*section);
        FOR_EACH (each, found) APPEND(all, *each);
    }
    return all;
}

// LLVM's C interface does not tell a symbol's binding.
static bool is_strongly_defined(LLVMBinaryRef file, const char *name) {
    buffer_list tables = sections_named(file, ".symtab"), names = sections_named(file, ".strtab");
    for (size_t at = 0; tables.count && names.count && at < tables.items[0].size; at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        memcpy(&symbol, tables.items[0].data + at, sizeof symbol);
        if (ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL && symbol.st_shndx != SHN_UNDEF &&
            equals(names.items[0].data + symbol.st_name, name))
            return true;
    }
    return false;
}

// The definition that took its place may be no HD_FUNCTION, and then kernels must not run other code than the host.
static void drop_overridden_functions(LLVMBinaryRef file, hd_container *unit) {
    uint32_t kept = 0;
    for (uint32_t f = 0; f < unit->function_count; f++)
        if (!unit->functions[f].is_weak || !is_strongly_defined(file, unit->functions[f].name))
            unit->functions[kept++] = unit->functions[f];
    unit->function_count = kept;
}

static bool has_link_id(container_list containers, uint64_t link_id) {
    FOR_EACH (each, containers)
        if (each->link_id == link_id) return true;
    return false;
}

static void check_versions(const hd_container *unit) {
    for (const hd_image *each = unit->images; each != unit->images + unit->image_count; each++) {
        if (each->isa_version != HD_BITCODE_VERSION)
            fatal("%s was compiled by another release of Heddle (bitcode version %u; this one reads %d); compile it "
                  "again, or link with that release",
                  unit->source, each->isa_version / 10, HD_BITCODE_VERSION / 10);
        if (!each->target.architecture)
            fatal("%s was compiled for a target that only a newer Heddle knows; link with that release", unit->source);
    }
}

// Kernels that an earlier -r has finished are left out, and their file's functions stay.
void gather_bitcode(const char *prefix) {
    buffer contents = read_file(prefix);
    char *complaint;
    LLVMBinaryRef file = LLVMCreateBinary(
        LLVMCreateMemoryBufferWithMemoryRange(contents.data, contents.size, "", false), ir.context, &complaint);
    if (!file || LLVMBinaryGetType(file) != LLVMBinaryTypeELF64L)
        fatal("calls of HD_FUNCTIONs can only be finished in a 64-bit ELF file; remove the flag that asks for another "
              "kind");

    container_list stored = containers_in(file, HD_BITCODE_SECTION), units = {0}, finished = {0};
    if (stored.count) finished = containers_in(file, HD_CONTAINER_SECTION);
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    FOR_EACH (each, stored) {
        if (has_link_id(units, each->link_id)) continue;
        check_versions(each);
        drop_overridden_functions(file, each);
        if (has_link_id(finished, each->link_id)) each->kernel_count = 0;
        APPEND(units, *each);
        buffer unit = serialize_container(each);
        if (out) fwrite(unit.data, 1, unit.size, out);
    }
    if (!out || fclose(out) != 0) fatal("out of memory");
    write_file(format("%s.units", prefix), bytes, size);
}
