// Reading, writing and optimising whole modules.
#include "compiler/ir/ir.h"
#include "compiler/support/file.h"
#include "compiler/support/report.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

// High, because a call left in a kernel keeps its items from being vectorised.
enum { INLINE_THRESHOLD = 4000 };

struct ir_globals ir;
static const char *dump_files;

static void fail_in_llvm(const char *reason) {
    fatal("a kernel in this file cannot be translated (%s); please report this with the files from --save-temps",
          reason);
}

static void handle_diagnostic(LLVMDiagnosticInfoRef info, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) fail_in_llvm(LLVMGetDiagInfoDescription(info));
}

void ir_start(const char *dump_prefix) {
    dump_files = dump_prefix;
    LLVMInstallFatalErrorHandler(fail_in_llvm);
    // The reader would stop at a wrong use of an intrinsic, before it can be told at its line.
    LLVMParseCommandLineOptions(2, (const char *[]){"", "-disable-auto-upgrade-debug-info"}, NULL);
    ir.context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(ir.context, handle_diagnostic, NULL);
    ir.builder = LLVMCreateBuilderInContext(ir.context);
    ir.void_type = LLVMVoidTypeInContext(ir.context);
    ir.i1 = LLVMInt1TypeInContext(ir.context);
    ir.i8 = LLVMInt8TypeInContext(ir.context);
    ir.i32 = LLVMInt32TypeInContext(ir.context);
    ir.i64 = LLVMInt64TypeInContext(ir.context);
    ir.pointer = LLVMPointerTypeInContext(ir.context, 0);
}

LLVMModuleRef read_module(const char *path) {
    buffer contents = read_file(path);
    LLVMModuleRef module;
    if (LLVMParseBitcodeInContext2(
            ir.context, LLVMCreateMemoryBufferWithMemoryRange(contents.data, contents.size, "", false), &module))
        fatal("'%s' is not bitcode of LLVM 22; rebuild Heddle", path);
    return module;
}

void verify_module(LLVMModuleRef module, const char *stage) {
    char *complaint;
    dump_module(module, stage);
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &complaint)) fail_in_llvm(format("%s: %s", stage, complaint));
}

void write_module(LLVMModuleRef module, const char *path) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    write_file(path, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
}

void dump_module(LLVMModuleRef module, const char *stage) {
    if (!dump_files) return;
    const char *text = LLVMPrintModuleToString(module);
    write_file(format("%s.%s.ll", dump_files, stage), text, strlen(text));
}

void link_into(LLVMModuleRef module, LLVMModuleRef consumed) {
    if (LLVMLinkModules2(module, consumed)) fail_in_llvm("its modules do not link");
}

void run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMPassBuilderOptionsSetCallGraphProfile(options, false);
    LLVMPassBuilderOptionsSetInlinerThreshold(options, INLINE_THRESHOLD);
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    if (error) fail_in_llvm(LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

static LLVMTargetMachineRef create(const char *triple, const char *processor, const char *features,
                                   LLVMCodeGenOptLevel level) {
    LLVMTargetRef target;
    char *complaint;
    if (LLVMGetTargetFromTriple(triple, &target, &complaint))
        fatal("this LLVM cannot generate code for %s (%s); install one built with all targets", triple, complaint);
    return LLVMCreateTargetMachine(target, triple, processor, features, level, LLVMRelocDefault, LLVMCodeModelDefault);
}

LLVMTargetMachineRef create_machine(const char *triple, const char *processor, const char *features) {
    return create(triple, processor, features, LLVMCodeGenLevelAggressive);
}

LLVMTargetMachineRef create_literal_machine(const char *triple) { return create(triple, "", "", LLVMCodeGenLevelNone); }
