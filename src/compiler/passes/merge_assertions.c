// Leads all of an item's failed assertions to one block, which records the failure and stops the item. So each
// assertion is a compare and a branch, also for targets that inline everything.
#include "compiler/ir/build.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/markers.h"
#include "compiler/passes/message_sites.h"
#include "image/messages.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Each part is cut, so that none can crowd out the others.
enum { LONGEST_FILE = 512, LONGEST_KERNEL = 256, LONGEST_EXPRESSION = 1200 };
_Static_assert(LONGEST_FILE + LONGEST_KERNEL + LONGEST_EXPRESSION + 64 < HD_FAILURE_BYTES, "the text must fit");

typedef struct {
    const char *text;
    uint32_t offset, words;
} table_entry;

typedef struct {
    LIST(table_entry) entries;
    uint32_t bytes;
} assertion_table;

static const char *head(const char *text, int most) {
    return strlen(text) > (size_t)most ? format("%.*s...", most, text) : text;
}

static const char *tail(const char *text, size_t most) {
    return strlen(text) > most ? format("...%s", text + strlen(text) - most) : text;
}

static bool is_of_view(LLVMValueRef site) { return LLVMIsNull(LLVMGetOperand(site, ASSERTION_EXPRESSION)); }

static const char *describe(const kernel *of, LLVMValueRef site) {
    const char *expression = constant_text(LLVMGetOperand(site, ASSERTION_EXPRESSION)),
               *file = constant_text(LLVMGetOperand(site, ASSERTION_FILE));
    LLVMValueRef line = LLVMGetOperand(site, ASSERTION_LINE);
    if (!(expression || is_of_view(site)) || !file || !LLVMIsAConstantInt(line)) return NULL;
    return format("%s:%llu: %s failed in kernel '%s'", tail(file, LONGEST_FILE), LLVMConstIntGetZExtValue(line),
                  expression ? format("assertion '%s'", head(expression, LONGEST_EXPRESSION)) : "hd_at",
                  head(of->signature.name, LONGEST_KERNEL));
}

// A helper's assertion may have been inlined many times.
static uint32_t offset_in(assertion_table *table, const char *text) {
    FOR_EACH (each, table->entries)
        if (equals(each->text, text)) return each->offset;
    table_entry entry = {text, table->bytes, (uint32_t)hd_text_words(strlen(text))};
    APPEND(table->entries, entry);
    table->bytes += (uint32_t)(sizeof(hd_assertion) + entry.words * sizeof(uint64_t));
    return entry.offset;
}

static LLVMValueRef add_table(LLVMModuleRef module, const assertion_table *table) {
    char *bytes = allocate(table->bytes);
    FOR_EACH (each, table->entries) {
        size_t length = strlen(each->text);
        hd_assertion header = {(uint32_t)hd_checksum(each->text, length) | 1, each->words};
        memcpy(mempcpy(bytes + each->offset, &header, sizeof header), each->text, length);
    }
    return add_constant_bytes(module, bytes, table->bytes);
}

static LLVMValueRef ask(const char *marker, unsigned dimension) {
    return call_named(marker, ir.i64, VALUES(int32(dimension)));
}

static void store_words(LLVMValueRef failure, value_list words) {
    LLVMBasicBlockRef after = new_block("recorded");
    continue_if(LLVMBuildIsNotNull(ir.builder, failure, ""), after);
    for (size_t w = 0; w < words.count; w++)
        store_at(words.items[w], failure, offsetof(hd_failure, view) + w * sizeof(uint64_t), sizeof(uint64_t));
    LLVMBuildBr(ir.builder, after);
    move_to(after);
}

static void record_and_stop(LLVMValueRef recorder, LLVMValueRef assertion, value_list words) {
    LLVMValueRef dimensions = int64(1);
    for (unsigned d = 1; d < 3; d++)
        dimensions = choose(compare(ask(GLOBAL_SIZE_FUNCTION, d), LLVMIntUGT, int64(1)), int64(d + 1), dimensions);
    LLVMValueRef arguments[6] = {call_messages(), assertion, dimensions};
    for (unsigned d = 0; d < 3; d++) arguments[3 + d] = ask(GLOBAL_ID_FUNCTION, d);
    LLVMValueRef failure = call(recorder, arguments, COUNT_OF(arguments));
    if (words.count) store_words(failure, words);
    call_named(STOP_FUNCTION, ir.void_type, NULL, 0);
    LLVMBuildUnreachable(ir.builder);
}

// A site does not return, so `unreachable` follows it.
static void jump_instead(LLVMValueRef site, LLVMBasicBlockRef target) {
    mark_rare(LLVMGetInstructionParent(site));
    move_before(site);
    LLVMBuildBr(ir.builder, target);
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(site));
    LLVMInstructionEraseFromParent(site);
}

// None if the item has only assertions.
static value_list gather_words(value_list sites) {
    value_list words = {0};
    FOR_EACH (site, sites)
        while (is_of_view(*site) && words.count < FAULT_WORDS) APPEND(words, LLVMBuildPhi(ir.builder, ir.i64, ""));
    for (unsigned w = 0; w < words.count; w++)
        FOR_EACH (site, sites)
            LLVMAddIncoming(words.items[w], (LLVMValueRef[]){LLVMGetOperand(*site, ASSERTION_WORDS + w)},
                            (LLVMBasicBlockRef[]){LLVMGetInstructionParent(*site)}, 1);
    return words;
}

void merge_assertions(const kernel *of) {
    value_list sites = {0};
    FOR_EACH_INSTRUCTION (each, of->item)
        if (callee_of(each) && equals(name_of(callee_of(each)), ASSERTION_FUNCTION)) APPEND(sites, each);
    if (!sites.count) return;
    LLVMValueRef recorder = LLVMGetOperand(sites.items[0], ASSERTION_RECORDER);
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(sites.items[0]);

    LLVMBasicBlockRef failed = LLVMAppendBasicBlockInContext(ir.context, of->item, "failed");
    move_to(failed);
    LLVMValueRef offset = LLVMBuildPhi(ir.builder, ir.i32, "assertion");
    value_list words = gather_words(sites);
    assertion_table table = {0};
    FOR_EACH (site, sites) {
        const char *text = describe(of, *site);
        move_before(*site);
        if (!text) build_refusal("calls __assert_fail with a text or line that is not constant; use assert");
        LLVMValueRef entry = int32(offset_in(&table, text ? text : ""));
        LLVMAddIncoming(offset, &entry, (LLVMBasicBlockRef[]){LLVMGetInstructionParent(*site)}, 1);
        jump_instead(*site, failed);
    }
    move_to(failed);
    LLVMSetCurrentDebugLocation2(ir.builder, sites.count == 1 ? place : NULL);
    record_and_stop(recorder,
                    offset_pointer(add_table(LLVMGetGlobalParent(of->item), &table), resize(offset, 64, false)), words);
}
