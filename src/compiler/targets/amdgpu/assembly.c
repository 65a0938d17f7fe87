#include "compiler/targets/amdgpu/assembly.h"

#include "compiler/passes/target_code.h"
#include "compiler/support/report.h"
#include "compiler/targets/gpu/assembly.h"
#include "compiler/targets/target.h"

#include <llvm-c/Target.h>
#include <string.h>

static const operand_kind operands[] = {{"v", "v", 0}, {"s", "s R", 0}, {"a", "{ax} x", 0}, {"n", "n i", 0}, {0}};

// The assembler says "<inline asm>:1:2: reason".
static void give_reason(LLVMDiagnosticInfoRef info, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError) return;
    const char *text = LLVMGetDiagInfoDescription(info);
    if (starts_with(text, "<inline asm>") && strstr(text, ": ")) text = strstr(text, ": ") + 2;
    fatal(REASON_MARK "%s", text);
}

static void translate(LLVMModuleRef module, void *machine) {
    LLVMContextSetDiagnosticHandler(ir.context, give_reason, NULL);
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function)) LLVMSetFunctionCallConv(function, LLVMAMDGPUKERNELCallConv);
    retarget(module, machine);
    generate_code(module, machine, LLVMObjectFile);
}

void adopt_amd_assembly(LLVMModuleRef module, const hd_architecture *architecture, LLVMTargetMachineRef machine) {
    LLVMInitializeAMDGPUAsmParser();
    restore_assembly(module, operands);
    value_list calls = target_code_in(module);
    if (calls.count && try_target_code(calls, translate, machine))
        refuse_first_failure(calls, translate, machine, architecture);
}
