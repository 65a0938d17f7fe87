#include "compiler/targets/nvptx/assembly.h"

#include "compiler/ir/calls.h"
#include "compiler/passes/check_items.h"
#include "compiler/passes/target_code.h"
#include "compiler/targets/gpu/assembly.h"
#include "compiler/targets/nvptx/instructions.h"
#include "compiler/targets/nvptx/ptxas.h"
#include "compiler/targets/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ASKS_FOR_VERSION "PTX ISA .version "

enum { OLDEST_IN_EVERY_PTXAS = 75 };

static const operand_kind operands[] = {{"h", "R", 16},     {"r", "r", 32},      {"l", "l", 64},
                                        {"f", "f x", 32},   {"d", "{dx} v", 64}, {"q", "q", 128},
                                        {"b", "{bx} Q", 1}, {"n", "n i", 0},     {0}};

// Those that LLVM can write.
static const unsigned versions[] = {60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76,
                                    77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90};

typedef struct {
    const hd_architecture *architecture;
    unsigned version;
    bool asks_ptxas;
} attempt;

static const char *nameless_file(void) { return format("/proc/self/fd/%d", memfd_create("trial", 0)); }

// A ptxas that has dropped an architecture still checks its PTX while assembling it for a later one.
static void ask_ptxas(buffer ptx, const hd_architecture *architecture) {
    const char *path = nameless_file();
    write_file(path, ptx.data, ptx.size);
    if (!assemble_ptx(architecture, (strings){0}, path, nameless_file()) && architecture->level < OLDEST_IN_EVERY_PTXAS)
        assemble_ptx(hd_architecture_for_level(HD_FAMILY_CUDA, OLDEST_IN_EVERY_PTXAS), (strings){0}, path,
                     nameless_file());
}

static void translate(LLVMModuleRef module, void *context) {
    const attempt *with = context;
    LLVMTargetMachineRef machine =
        create_machine("nvptx64-nvidia-cuda", with->architecture->name, format("+ptx%u", with->version));
    retarget(module, machine);
    buffer ptx = generate_code(module, machine, LLVMAssemblyFile);
    if (with->asks_ptxas) ask_ptxas(ptx, with->architecture);
}

static unsigned version_for_statement(LLVMValueRef call, const hd_architecture *architecture) {
    ptx_needs needs = needs_of_ptx(assembly_text(assembly_of(call)));
    if (needs.level > architecture->level)
        refuse_target_code(call, format("uses '%s', which %s does not have; guard it with #if HD_ARCH_NVIDIA_GPU >= %u",
                                        needs.cause, architecture->name, needs.level));
    if (needs.is_specific && architecture->reach == HD_REACH_LATER)
        refuse_target_code(call, format("uses '%s', which %s does not have; build for a target such as sm_%ua",
                                        needs.cause, architecture->name, needs.level));
    return needs.version;
}

// LLVM does not say which version an intrinsic needs.
static void raise_for_intrinsics(value_list calls, attempt *with) {
    attempt latest = {with->architecture, versions[COUNT_OF(versions) - 1], false};
    if (try_target_code(calls, translate, &latest)) refuse_first_failure(calls, translate, &latest, with->architecture);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        attempt next = {with->architecture, versions[i], false};
        if (next.version <= with->version || try_target_code(calls, translate, &next)) continue;
        with->version = next.version;
        return;
    }
}

static unsigned version_asked_in(const char *message) {
    const char *number = strstr(message, ASKS_FOR_VERSION);
    return number ? (unsigned)(10 * strtod(number + strlen(ASKS_FOR_VERSION), NULL) + 0.5) : 0;
}

unsigned adopt_ptx(LLVMModuleRef module, const hd_architecture *architecture) {
    attempt with = {architecture, architecture->isa_version, true};
    restore_assembly(module, operands);
    value_list calls = target_code_in(module);
    FOR_EACH (each, calls) {
        unsigned version = assembly_of(*each) ? version_for_statement(*each, architecture) : 0;
        if (version > with.version) with.version = version;
    }
    for (const char *message; calls.count && (message = try_target_code(calls, translate, &with));) {
        unsigned tried = with.version;
        if (!*message) raise_for_intrinsics(calls, &with);
        if (version_asked_in(message) > tried) with.version = version_asked_in(message);
        if (with.version > tried) continue;
        refuse_first_failure(calls, translate, &with, architecture);
        break;
    }
    return with.version;
}
