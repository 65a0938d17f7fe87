// Reading, writing and optimising whole modules.
#include "compiler/ir/debug_info.h"
#include "compiler/support/file.h"
#include "compiler/support/report.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// High, because a call left in a kernel keeps its items from being vectorised.
enum { INLINE_THRESHOLD = 4000 };

struct ir_globals ir;
static const char *dump_files;

static void fail_in_llvm(const char *reason) {
    dprintf(STDERR_FILENO, "%s\n", reason);
    if (dump_files)
        fatal("a kernel in this file cannot be translated; please report this with %s.log and the other files from "
              "--save-temps",
              dump_files);
    fatal("a kernel in this file cannot be translated; please report this with the files from --save-temps");
}

// LLVM writes to the descriptor, and we write to the stream. What LLVM says is for us, not for the user.
static void divert_llvm(const char *log_path) {
    FILE *own = fdopen(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (!own || log < 0) fatal("cannot write '%s': %s", log_path, strerror(errno));
    setvbuf(own, NULL, _IONBF, 0);
    stderr = own;
    dup2(log, STDERR_FILENO);
    close(log);
}

static void handle_diagnostic(LLVMDiagnosticInfoRef info, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) fail_in_llvm(LLVMGetDiagInfoDescription(info));
}

void ir_start(const char *dump_prefix) {
    dump_files = dump_prefix;
    divert_llvm(dump_prefix ? format("%s.log", dump_prefix) : "/dev/null");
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

static LLVMModuleRef read_with(LLVMBool (*parse)(LLVMContextRef, LLVMMemoryBufferRef, LLVMModuleRef *),
                               const char *path) {
    buffer contents = read_file(path);
    LLVMModuleRef module;
    if (parse(ir.context, LLVMCreateMemoryBufferWithMemoryRange(contents.data, contents.size, "", false), &module))
        fatal("'%s' is not bitcode of LLVM 22; rebuild Heddle", path);
    return module;
}

LLVMModuleRef read_module(const char *path) { return read_with(LLVMParseBitcodeInContext2, path); }
LLVMModuleRef read_library(const char *path) { return read_with(LLVMGetBitcodeModuleInContext2, path); }

// The host's pass has no other check of these.
static void report_misdeclared_intrinsic(LLVMModuleRef module, const char *complaint) {
    FOR_EACH_FUNCTION (function, module) {
        LLVMUseRef use = LLVMGetFirstUse(function);
        if (use && starts_with(complaint, "Intrinsic has incorrect") &&
            strstr(complaint, format("@%s\n", name_of(function))))
            error_at(place_of(LLVMGetUser(use)), "'%s' is not '%s'; correct its declaration", name_of(function),
                     LLVMPrintTypeToString(LLVMGlobalGetValueType(function)));
    }
    stop_on_errors();
}

void verify_module(LLVMModuleRef module, const char *stage) {
    char *complaint;
    dump_module(module, stage);
    if (!LLVMVerifyModule(module, LLVMReturnStatusAction, &complaint)) return;
    report_misdeclared_intrinsic(module, complaint);
    fail_in_llvm(format("%s: %s", stage, complaint));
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
