// Turns memcpy, memmove and memset into loops. A driver that has something better finds them again.
#include "compiler/ir/build.h"
#include "compiler/targets/spirv/passes.h"

enum { TO, FROM, BYTES, IS_VOLATILE };

// void (ptr to, ptr from or i8 value, i64 bytes), in words of that size.
static LLVMValueRef build_loop(LLVMModuleRef module, const char *operation, unsigned word_bytes, bool is_volatile) {
    const char *name = format("hd.%s.%u.%d", operation, word_bytes, is_volatile);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function) return function;
    bool sets = equals(operation, "memset");
    function = begin_function(module, name, ir.void_type, TYPES(ir.pointer, sets ? ir.i8 : ir.pointer, ir.i64));
    force_inline(function);
    LLVMValueRef to = LLVMGetParam(function, TO), from = LLVMGetParam(function, FROM),
                 bytes = LLVMGetParam(function, BYTES);

    counted_loop words = begin_loop(int64(0), bytes, int64(word_bytes));
    LLVMValueRef offset = words.index, word;
    if (equals(operation, "memmove"))
        offset = choose(compare(to, LLVMIntULT, from), offset, subtract(subtract(bytes, words.step), offset));
    if (sets) {
        word = resize(multiply(resize(from, 64, false), int64(0x0101010101010101)), 8 * word_bytes, false);
    } else {
        word = load_at(integer_type(8 * word_bytes), offset_pointer(from, offset), 0, word_bytes);
        LLVMSetVolatile(word, is_volatile);
    }
    LLVMSetVolatile(store_at(word, offset_pointer(to, offset), 0, word_bytes), is_volatile);
    end_loop(&words);
    LLVMBuildRetVoid(ir.builder);
    return function;
}

static unsigned alignment_of(LLVMValueRef operation, unsigned argument) {
    LLVMAttributeRef known =
        LLVMGetCallSiteEnumAttribute(operation, 1 + argument, LLVMGetEnumAttributeKindForName("align", 5));
    return known ? (unsigned)LLVMGetEnumAttributeValue(known) : 1;
}

static void expand(LLVMValueRef operation, const char *name) {
    LLVMValueRef bytes = LLVMGetOperand(operation, BYTES);
    unsigned word_bytes = alignment_at(8, LLVMIsAConstantInt(bytes) ? LLVMConstIntGetSExtValue(bytes) : 1);
    word_bytes = alignment_at(word_bytes, alignment_of(operation, TO));
    if (!equals(name, "memset")) word_bytes = alignment_at(word_bytes, alignment_of(operation, FROM));
    LLVMValueRef loop =
        build_loop(module_of(operation), name, word_bytes, !LLVMIsNull(LLVMGetOperand(operation, IS_VOLATILE)));
    LLVMValueRef to = LLVMGetOperand(operation, TO), from = LLVMGetOperand(operation, FROM);
    LLVMPositionBuilderBefore(ir.builder, operation);
    call(loop, VALUES(to, from, resize(bytes, 64, false)));
    LLVMInstructionEraseFromParent(operation);
}

void expand_block_operations(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (calls_intrinsic(*each, "memcpy.*"))
            expand(*each, "memcpy");
        else if (calls_intrinsic(*each, "memmove.*"))
            expand(*each, "memmove");
        else if (calls_intrinsic(*each, "memset.*"))
            expand(*each, "memset");
    }
}
