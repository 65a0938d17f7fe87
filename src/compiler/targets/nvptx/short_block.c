// Parameters lie in constant memory, whose cache is cold at each launch. Each line of 64 bytes that a kernel reads
// costs 30 ns on an H100, where a small kernel in a graph takes 1 us. So an entry point takes only those words of the
// launch block's header that it reads.
#include "compiler/targets/nvptx/short_block.h"

#include "compiler/ir/build.h"
#include "image/abi.h"

typedef struct {
    LLVMValueRef load;
    uint64_t offset;
} block_read;

typedef LIST(block_read) read_list;

static bool is_constant_step(LLVMValueRef user) {
    return LLVMIsAGetElementPtrInst(user) && LLVMGetGEPSourceElementType(user) == ir.i8 &&
           LLVMIsAConstantInt(LLVMGetOperand(user, 1));
}

// Gives false if the pointer has any other use than loads from fixed places.
static bool find_reads(LLVMValueRef pointer, uint64_t offset, read_list *reads) {
    value_list users = users_of(pointer);
    FOR_EACH (each, users)
        if (LLVMIsALoadInst(*each))
            APPEND(*reads, ((block_read){*each, offset}));
        else if (!is_constant_step(*each) ||
                 !find_reads(*each, offset + LLVMConstIntGetSExtValue(LLVMGetOperand(*each, 1)), reads))
            return false;
    return true;
}

static uint32_t words_before(uint64_t offset) {
    return (1U << (offset < HD_HEADER_BYTES ? offset : HD_HEADER_BYTES) / HD_BLOCK_WORD) - 1;
}

static uint32_t omitted_bytes(uint32_t omitted, uint64_t before) {
    return __builtin_popcount(omitted & words_before(before)) * HD_BLOCK_WORD;
}

static void erase_steps(LLVMValueRef pointer) {
    value_list users = users_of(pointer);
    FOR_EACH (each, users)
        if (is_constant_step(*each)) {
            erase_steps(*each);
            if (!LLVMGetFirstUse(*each)) LLVMInstructionEraseFromParent(*each);
        }
}

uint32_t shorten_block(LLVMValueRef entry, uint32_t block_bytes) {
    LLVMValueRef block = LLVMGetParam(entry, 0);
    read_list reads = {0};
    if (!find_reads(block, 0, &reads) || !reads.count) return 0;

    uint32_t omitted = words_before(HD_HEADER_BYTES);
    FOR_EACH (each, reads) {
        uint64_t end = each->offset + store_size(LLVMGetGlobalParent(entry), LLVMTypeOf(each->load));
        omitted &= ~(words_before(end + HD_BLOCK_WORD - 1) ^ words_before(each->offset));
    }
    FOR_EACH (each, reads) {
        int64_t offset = (int64_t)(each->offset - omitted_bytes(omitted, each->offset));
        LLVMPositionBuilderBefore(ir.builder, each->load);
        LLVMSetOperand(each->load, 0, offset_pointer(block, int64(offset)));
        LLVMSetAlignment(each->load, alignment_at(HD_BLOCK_WORD, offset));
    }
    erase_steps(block);

    uint32_t bytes = block_bytes - omitted_bytes(omitted, HD_HEADER_BYTES);
    add_type_attribute(entry, 1, "byval", LLVMArrayType2(ir.i8, bytes));
    add_attribute(entry, 1, "dereferenceable", bytes);
    add_attribute(entry, 1, "align", HD_BLOCK_WORD);
    return omitted;
}
