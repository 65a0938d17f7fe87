#include "compiler/passes/other_files.h"

#include "compiler/ir/debug_info.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/passes.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct {
    const char *name, *complaint;
} absence;

static LIST(absence) absences;

bool is_shared_function(LLVMValueRef function) {
    LLVMLinkage linkage = LLVMGetLinkage(function);
    return is_in_section(function, FUNCTION_SECTION) && !LLVMIsDeclaration(function) &&
           (linkage == LLVMExternalLinkage || linkage == LLVMWeakAnyLinkage);
}

// Not the folders of -isystem: build systems put any other project's headers there.
static bool is_declared_by_system(LLVMValueRef function) {
    const char *place = LLVMGetSubprogram(function) ? place_of(function) : "";
    return starts_with(place, "/usr/include/") || strstr(place, "/lib/clang/");
}

// The search of libm goes on into libc. An old libm lacks some of the device library's functions.
static bool is_hosts_own(LLVMValueRef function) {
    const char *name = name_of(function);
    return is_one_of(name, "hd_* __* llvm.* rsqrt rsqrtf sinpi sinpif cospi cospif") ||
           dlsym(dlopen(LIBM_SO, RTLD_LAZY), name) || is_declared_by_system(function);
}

void defer_calls(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
            !is_marked_kernel(function) && !is_hosts_own(function))
            LLVMSetSection(function, FUNCTION_SECTION);
}

bool is_deferred(LLVMValueRef function) {
    return LLVMIsDeclaration(function) && is_in_section(function, FUNCTION_SECTION);
}

bool has_deferred_calls(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (is_deferred(function) && LLVMGetFirstUse(function)) return true;
    return false;
}

void yield_definition(LLVMValueRef function) {
    const char *name = format("%s", name_of(function));
    set_name(function, "");
    make_internal(function);
    LLVMValueRef declaration = LLVMAddFunction(LLVMGetGlobalParent(function), name, LLVMGlobalGetValueType(function));
    LLVMSetSection(declaration, FUNCTION_SECTION);
    LLVMReplaceAllUsesWith(function, declaration);
}

void note_absence(LLVMValueRef function, const char *complaint) {
    LLVMSetSection(function, "");
    APPEND(absences, (absence){format("%s", name_of(function)), complaint});
}

const char *complaint_of_absence(LLVMValueRef function) {
    FOR_EACH (each, absences)
        if (equals(each->name, name_of(function))) return each->complaint;
    return NULL;
}
