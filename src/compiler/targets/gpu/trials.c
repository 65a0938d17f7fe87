// A code generator crashes on an intrinsic that its architecture lacks, and an assembler knows no line of the user's.
// So a program's assembly and intrinsics are first translated alone, in a process that may die.
#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"
#include "compiler/passes/check_items.h"
#include "compiler/support/file.h"
#include "compiler/support/report.h"
#include "compiler/targets/gpu/assembly.h"
#include "compiler/targets/gpu/entries.h"

#include <errno.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_number(LLVMValueRef value) { return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value); }

// Its operands come from memory, and its result goes there.
static void copy_call(LLVMValueRef original, LLVMValueRef memory) {
    LLVMValueRef copy = LLVMInstructionClone(original), callee = callee_of(original);
    LLVMInstructionSetDebugLoc(copy, NULL);
    unsigned count = LLVMGetNumArgOperands(original);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(original, i);
        if (!is_number(operand)) LLVMSetOperand(copy, i, load_at(LLVMTypeOf(operand), memory, 0, 16));
    }
    LLVMInsertIntoBuilder(ir.builder, copy);
    if (callee) {
        LLVMValueRef own = LLVMGetNamedFunction(module_of(copy), name_of(callee));
        LLVMSetOperand(copy, count,
                       own ? own : LLVMAddFunction(module_of(copy), name_of(callee), LLVMGlobalGetValueType(callee)));
    }
    if (LLVMTypeOf(copy) != ir.void_type)
        LLVMSetVolatile(store_at(copy, LLVMGetParam(function_of(copy), 1), 0, 16), true);
}

// Statements of one function stay together, as one may use a register that another declares.
static LLVMModuleRef gather(value_list calls) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("trial", ir.context);
    for (size_t i = 0; i < calls.count;) {
        LLVMValueRef from = function_of(calls.items[i]);
        LLVMValueRef to = begin_function(module, format("trial%zu", i), ir.void_type,
                                         TYPES(pointer_to(GLOBAL_SPACE), pointer_to(GLOBAL_SPACE)));
        LLVMSetLinkage(to, LLVMExternalLinkage);
        add_attribute(to, 1, "noalias", 0);
        for (; i < calls.count && function_of(calls.items[i]) == from; i++)
            copy_call(calls.items[i], LLVMGetParam(to, 0));
        LLVMBuildRetVoid(ir.builder);
    }
    return module;
}

const char *try_target_code(value_list calls, translator *translate, void *context) {
    int ends[2], status;
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0) fatal("cannot run a child process: %s", strerror(errno));
    if (!child) {
        dup2(ends[1], fileno(stderr));
        translate(gather(calls), context);
        _exit(0);
    }
    close(ends[1]);
    buffer message = read_descriptor(ends[0], "a child's output");
    close(ends[0]);
    if (waitpid(child, &status, 0) < 0) fatal("cannot wait for a child process: %s", strerror(errno));
    if (!status) return NULL;
    const char *line =
        strstr(message.data, "error" REASON_MARK) ? strstr(message.data, "error" REASON_MARK) : message.data;
    const char *reason = strstr(line, REASON_MARK) ? strstr(line, REASON_MARK) + strlen(REASON_MARK) : "";
    return copy_text(reason, strcspn(reason, "\n"));
}

void refuse_first_failure(value_list calls, translator *translate, void *context, const hd_architecture *architecture) {
    size_t works = 0, fails = calls.count;
    if (try_target_code((value_list){0}, translate, context)) return;
    while (works + 1 < fails) {
        calls.count = (works + fails) / 2;
        *(try_target_code(calls, translate, context) ? &fails : &works) = calls.count;
    }
    calls.count = fails;
    LLVMValueRef call = calls.items[works];
    const char *message = try_target_code(calls, translate, context), *macro = architecture->macros[0];
    const char *guard = format("guard it with a test of %.*s", (int)strcspn(macro, "="), macro);
    if (callee_of(call))
        refuse_target_code(call, format("calls '%s', which %s does not have; %s", name_of(callee_of(call)),
                                        architecture->name, guard));
    refuse_target_code(call, format("has assembly that %s does not take%s; correct it, or %s", architecture->name,
                                    message && *message ? format(" (%s)", message) : "", guard));
}
