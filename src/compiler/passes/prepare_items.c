// The passes that turn a file's kernels into items, in the same way for every target.
#include "compiler/passes/check_items.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/function_tables.h"
#include "compiler/passes/guard_rare_calls.h"
#include "compiler/passes/link_library.h"
#include "compiler/passes/lower_messages.h"
#include "compiler/passes/reductions.h"

void prepare_items(LLVMModuleRef module, kernel_list kernels, const char *library_path, hd_target target) {
    choose_debugging(target);
    LLVMModuleRef library = read_library(library_path);
    kernel_list with_combiners = adopt_reductions(module, kernels);
    route_math(module, library, target);
    resolve_indirect_calls(module, with_combiners);
    lower_messages(module, kernels);
    link_library(module, library);
    neutralize(module);
    dump_module(module, "isolated");
    keep_reductions(kernels);
    check_kernels(module, with_combiners, target);
    convert_to_bits_through_integers(module);
    guard_rare_calls(module);
    make_items(module, kernels);
    check_combining_functions(kernels);
    finish_messages(module, kernels);
    check_items(module, kernels, target);
    resolve_markers(module, kernels);
    verify_module(module, "items");
}
