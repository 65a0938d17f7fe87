#include "compiler/ir/debug_info.h"

#include <llvm-c/DebugInfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_errors;

// Clang shortens a path by what it shares with the working folder, and puts that part in the directory.
static const char *file_of(LLVMMetadataRef scope) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (!file) return "<unknown>";
    unsigned name_length, folder_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length),
               *folder = LLVMDIFileGetDirectory(file, &folder_length);
    name = copy_text(name, name_length);
    folder = copy_text(folder, folder_length);
    const char *real_folder = realpath(folder, NULL), *here = realpath(".", NULL);
    return *name == '/' || !real_folder || !here || equals(real_folder, here) ? name : format("%s/%s", folder, name);
}

LLVMMetadataRef subprogram_around(LLVMMetadataRef scope) {
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(LLVMGetOperand(LLVMMetadataAsValue(ir.context, scope), 1));
    return scope;
}

static const char *place_of_subprogram(LLVMMetadataRef subprogram) {
    return format("%s:%u", file_of(subprogram), LLVMDISubprogramGetLine(subprogram));
}

// Merged instructions have line 0.
static const char *place_of_location(LLVMMetadataRef location) {
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    if (!LLVMDILocationGetLine(location)) return place_of_subprogram(subprogram_around(scope));
    return format("%s:%u:%u", file_of(scope), LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location));
}

const char *place_of(LLVMValueRef value) {
    if (LLVMIsAInstruction(value)) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(value);
        return location ? place_of_location(location) : place_of(function_of(value));
    }
    if (LLVMGetSubprogram(value)) return place_of_subprogram(LLVMGetSubprogram(value));
    size_t length;
    const char *source = LLVMGetSourceFileName(LLVMGetGlobalParent(value), &length);
    return copy_text(source, length);
}

void add_frames(LLVMValueRef instruction, frame_list *frames) {
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at; at = LLVMDILocationGetInlinedAt(at))
        APPEND(*frames,
               (source_frame){subprogram_name(subprogram_around(LLVMDILocationGetScope(at))), place_of_location(at)});
}

static void print(const char *place, const char *label, const char *pattern, va_list arguments) {
    fprintf(stderr, "%s: %s: ", place, label);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
}

void error_at(const char *place, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print(place, "error", pattern, arguments);
    va_end(arguments);
    has_errors = true;
}

void note_at(const char *place, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print(place, "note", pattern, arguments);
    va_end(arguments);
}

void stop_on_errors(void) {
    if (has_errors) exit(1);
}
