// Keeps what kernels reach, and drops the host's program.
#include "compiler/passes/isolate_kernels.h"

#include "compiler/markers.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/other_files.h"
#include "compiler/passes/sanitize.h"

static void delete_roots(LLVMModuleRef module) {
    LLVMSetModuleInlineAsm2(module, "", 0);
    value_list lists = {0}; // of constructors, annotations and `used` names
    FOR_EACH_GLOBAL (global, module)
        if (starts_with(name_of(global), "llvm.")) APPEND(lists, global);
    FOR_EACH (list, lists) LLVMDeleteGlobal(*list);
}

// An alias cannot stand for a declaration, which its variable may become.
static void dissolve_aliases(LLVMModuleRef module) {
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        make_internal(alias);
    }
    for (LLVMValueRef chooser = LLVMGetFirstGlobalIFunc(module); chooser; chooser = LLVMGetNextGlobalIFunc(chooser))
        make_internal(chooser);
}

// With the host's code gone, the optimiser would take a variable that only the host writes for a constant. As a
// declaration it stays as it is, for check_items to report.
static void forget_value(LLVMValueRef variable) {
    make_internal(variable);
    LLVMSetInitializer(variable, NULL);
    LLVMSetLinkage(variable, LLVMExternalLinkage);
}

static void detach_variable(LLVMValueRef global) {
    if (is_device_constant(global)) {
        detach_constant(global);
    } else if (LLVMIsDeclaration(global)) {
        return;
    } else if (is_in_section(global, LOCAL_SECTION) || belongs_to_sanitizer(global)) {
        make_internal(global);
    } else if (!LLVMIsGlobalConstant(global)) {
        LLVMSetSection(global, "");
        forget_value(global);
    } else {
        LLVMSetSection(global, "");
        LLVMSetThreadLocal(global, false);
        make_internal(global);
    }
}

static void make_ordinary(LLVMValueRef definition) {
    LLVMSetSection(definition, "");
    make_internal(definition);
}

void drop_host_program(LLVMModuleRef module, kernel_list kernels) {
    delete_roots(module);
    dissolve_aliases(module);
    FOR_EACH_GLOBAL (global, module) detach_variable(global);
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !is_shared_function(function)) make_ordinary(function);
    FOR_EACH (each, kernels) {
        LLVMSetSection(each->function, KERNEL_SECTION);
        LLVMSetLinkage(each->function, LLVMExternalLinkage);
    }
    run_passes(module, "globaldce", NULL);
}

void isolate_kernels(LLVMModuleRef module, kernel_list kernels) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function)) make_ordinary(function);
    FOR_EACH (each, kernels) LLVMSetLinkage(each->function, LLVMExternalLinkage);
    run_passes(module, "globaldce", NULL);
}
