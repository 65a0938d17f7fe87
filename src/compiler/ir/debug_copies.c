// A debugger puts one breakpoint for a line into each inlined copy of a function, at its lowest address. But the
// vectoriser makes several loops of one, of which any may be the only one to run. So each must seem a copy of its own.
#include "compiler/ir/debug_frames.h"
#include "compiler/ir/debug_info.h"

#include <string.h>

// Beyond this, a value is known only in the copy that computes it.
enum { MOST_SHARING_COPIES = 8 };

// Copies differ in the column that they are called from. `caller` is NULL if the location is inlined there already.
static LLVMMetadataRef in_copy(LLVMMetadataRef location, LLVMMetadataRef caller, unsigned copy) {
    LLVMMetadataRef outer = LLVMDILocationGetInlinedAt(location);
    return LLVMDIBuilderCreateDebugLocation(
        ir.context, LLVMDILocationGetLine(location), outer || caller ? LLVMDILocationGetColumn(location) : copy,
        LLVMDILocationGetScope(location), outer ? in_copy(outer, caller, copy) : caller);
}

// Several functions may share the loop's properties, so these can hold no location.
static void forget_loop_places(LLVMValueRef branch) {
    static const char idle[] = "heddle.no_place";
    LLVMValueRef loop = metadata_of(branch, "llvm.loop");
    LLVMMetadataRef name = LLVMMDStringInContext2(ir.context, idle, strlen(idle));
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++)
        if (LLVMGetMetadataKind(LLVMValueAsMetadata(LLVMGetOperand(loop, i))) == LLVMDILocationMetadataKind)
            LLVMReplaceMDNodeOperandWith(loop, i, LLVMMDNodeInContext2(ir.context, &name, 1));
}

void describe_like(LLVMValueRef function, LLVMMetadataRef model) {
    LLVMMetadataRef call_site = location_at(LLVMDISubprogramGetLine(model), add_frame(function, model));
    FOR_EACH_INSTRUCTION (each, function) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(each);
        LLVMInstructionSetDebugLoc(each, location && belongs_to(location, model) ? in_copy(location, call_site, 0)
                                                                                 : call_site);
        forget_loop_places(each);
    }
}

static LLVMValueRef place_of_access(LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) || LLVMIsAtomic(instruction) ||
                     (LLVMIsACallInst(instruction) && !is_annotation(instruction));
    return is_access && location && LLVMDILocationGetLine(location) && LLVMDILocationGetInlinedAt(location)
               ? LLVMMetadataAsValue(ir.context, location)
               : NULL;
}

// A new copy starts where an access of the one before is repeated, with the blocks that lead up to it.
static unsigned *number_copies(LLVMValueRef function) {
    unsigned *copies = NEW_ARRAY(unsigned, LLVMCountBasicBlocks(function)), copy = 0;
    unsigned *at = copies, *last_with_access = copies;
    value_map seen = {0};
    FOR_EACH_BLOCK (block, function) {
        value_list places = {0};
        bool repeats = false;
        FOR_EACH_IN_BLOCK (each, block)
            if (place_of_access(each)) APPEND(places, place_of_access(each));
        FOR_EACH (each, places) repeats |= map_get(&seen, *each) != NULL;
        if (repeats) copy++, seen = (value_map){0};
        FOR_EACH (each, places) map_put(&seen, *each, *each);
        *at = copy;
        while (places.count && last_with_access < at) *++last_with_access = copy;
        at++;
    }
    return copies;
}

// The location in the inlined kernel that stands for the entry point's own code. NULL if none is inlined.
static LLVMMetadataRef start_of_kernel(LLVMValueRef function) {
    FOR_EACH_INSTRUCTION (each, function) {
        for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(each), caller; at; at = caller) {
            caller = LLVMDILocationGetInlinedAt(at);
            if (caller && !LLVMDILocationGetInlinedAt(caller))
                return LLVMDIBuilderCreateDebugLocation(ir.context, LLVMDILocationGetLine(caller), 0,
                                                        subprogram_around(LLVMDILocationGetScope(at)), caller);
        }
    }
    return NULL;
}

// The C interface cannot make a record of several values, so the variable is unknown from there on.
static void repeat_record(LLVMDIBuilderRef builder, LLVMDbgRecordRef record, LLVMValueRef before, unsigned copy) {
    LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(record);
    if (kind != LLVMDbgRecordValue && kind != LLVMDbgRecordDeclare) return;
    LLVMValueRef value = LLVMDbgVariableRecordGetValue(record, 0);
    LLVMMetadataRef expression = LLVMDbgVariableRecordGetExpression(record);
    if (!value || strstr(LLVMPrintValueToString(LLVMMetadataAsValue(ir.context, expression)), "DW_OP_LLVM_arg")) {
        value = LLVMGetPoison(ir.i64);
        expression = LLVMDIBuilderCreateExpression(builder, NULL, 0);
    }
    (kind == LLVMDbgRecordValue ? LLVMDIBuilderInsertDbgValueRecordBefore : LLVMDIBuilderInsertDeclareRecordBefore)(
        builder, value, LLVMDbgVariableRecordGetVariable(record), expression,
        in_copy(LLVMDbgRecordGetDebugLoc(record), NULL, copy), before);
}

static void repeat_records(LLVMDIBuilderRef builder, LLVMValueRef before, unsigned first_copy, unsigned last_copy) {
    LIST(LLVMDbgRecordRef) records = {0};
    for (LLVMDbgRecordRef each = LLVMGetFirstDbgRecord(before); each; each = LLVMGetNextDbgRecord(each))
        APPEND(records, each);
    FOR_EACH (each, records)
        for (unsigned copy = first_copy ? first_copy : 1; copy <= last_copy; copy++)
            repeat_record(builder, *each, before, copy);
}

// The loops' own code joins the copies, since a debugger hides an inlined frame at a fault in its first instruction.
void tell_copies_apart(LLVMValueRef function) {
    LLVMMetadataRef start = start_of_kernel(function);
    if (!start) return;
    const unsigned *copy = number_copies(function), last = copy[LLVMCountBasicBlocks(function) - 1];
    bool shares = last < MOST_SHARING_COPIES;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(function));
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_IN_BLOCK (each, block) {
            repeat_records(builder, each, shares ? 0 : *copy, shares ? last : *copy);
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(each);
            if (!location || !LLVMDILocationGetInlinedAt(location)) location = start;
            LLVMInstructionSetDebugLoc(each, *copy ? in_copy(location, NULL, *copy) : location);
        }
        copy++;
    }
    LLVMDisposeDIBuilder(builder);
}
