#include "compiler/ir/debug_info.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

// The C interface has no accessors for these, so they are read by their position in LLVM 22's nodes.
enum { NAME_OPERAND = 2, SUBPROGRAM_TYPE_OPERAND = 4, BASE_OPERAND = 5, ELEMENTS_OPERAND = 6 };

// From the DWARF standard.
enum {
    TAG_ARRAY = 0x01,
    TAG_ENUMERATION = 0x04,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_STRUCTURE = 0x13,
    TAG_SUBROUTINE = 0x15,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_ATOMIC = 0x47,
};

static metadata_list operands_of(LLVMMetadataRef node) {
    metadata_list operands = {0};
    if (!node) return operands;
    LLVMValueRef wrapped = LLVMMetadataAsValue(ir.context, node);
    unsigned count = LLVMGetMDNodeNumOperands(wrapped);
    LLVMValueRef *values = NEW_ARRAY(LLVMValueRef, count);
    LLVMGetMDNodeOperands(wrapped, values);
    for (unsigned i = 0; i < count; i++) APPEND(operands, values[i] ? LLVMValueAsMetadata(values[i]) : NULL);
    return operands;
}

static LLVMMetadataRef operand(LLVMMetadataRef node, size_t position) {
    metadata_list operands = operands_of(node);
    return position < operands.count ? operands.items[position] : NULL;
}

static const char *name_in(LLVMMetadataRef node) {
    LLVMMetadataRef name = operand(node, NAME_OPERAND);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(LLVMMetadataAsValue(ir.context, name), &length) : "";
    return copy_text(text, length);
}

const char *subprogram_name(LLVMMetadataRef subprogram) { return name_in(subprogram); }

metadata_list function_types(LLVMMetadataRef subprogram) {
    return operands_of(operand(operand(subprogram, SUBPROGRAM_TYPE_OPERAND), BASE_OPERAND));
}

static unsigned tag_of(LLVMMetadataRef type) { return type ? LLVMGetDINodeTag(type) : 0; }

static LLVMMetadataRef unqualified(LLVMMetadataRef type) {
    for (;; type = operand(type, BASE_OPERAND)) {
        unsigned tag = tag_of(type);
        if (tag != TAG_TYPEDEF && tag != TAG_CONST && tag != TAG_VOLATILE && tag != TAG_RESTRICT && tag != TAG_ATOMIC)
            return type;
    }
}

uint64_t type_bytes(LLVMMetadataRef type) {
    type = unqualified(type);
    return type ? (LLVMDITypeGetSizeInBits(type) + 7) / 8 : 0;
}

static const char *qualify(const char *qualifier, LLVMMetadataRef base) {
    return tag_of(base) == TAG_POINTER ? format("%s%s", spell_type(base), qualifier)
                                       : format("%s %s", qualifier, spell_type(base));
}

static const char *with_keyword(const char *keyword, LLVMMetadataRef type) {
    return format("%s %s", keyword, *name_in(type) ? name_in(type) : "{...}");
}

const char *spell_type(LLVMMetadataRef type) {
    if (!type) return "void";
    LLVMMetadataRef base = operand(type, BASE_OPERAND);
    switch (tag_of(type)) {
    case TAG_POINTER: return format("%s%s", spell_type(base), tag_of(base) == TAG_POINTER ? "*" : " *");
    case TAG_ARRAY: return format("%s[]", spell_type(base));
    case TAG_CONST: return qualify("const", base);
    case TAG_VOLATILE: return qualify("volatile", base);
    case TAG_ATOMIC: return qualify("_Atomic", base);
    case TAG_RESTRICT: return spell_type(base);
    case TAG_STRUCTURE: return with_keyword("struct", type);
    case TAG_UNION: return with_keyword("union", type);
    case TAG_ENUMERATION: return with_keyword("enum", type);
    case TAG_SUBROUTINE: return "function";
    default: return name_in(type);
    }
}

static metadata_list members_of(LLVMMetadataRef type) {
    metadata_list members = {0}, elements = operands_of(operand(type, ELEMENTS_OPERAND));
    FOR_EACH (element, elements)
        if (tag_of(*element) == TAG_MEMBER) APPEND(members, *element);
    return members;
}

static const char *layout_of(LLVMMetadataRef type, bool follows_pointers) {
    type = unqualified(type);
    unsigned tag = tag_of(type);
    LLVMMetadataRef base = operand(type, BASE_OPERAND);
    if (tag == TAG_POINTER) return format("*%s", follows_pointers ? layout_of(base, false) : "");
    if (tag == TAG_ARRAY) return format("[%" PRIu64 "]%s", type_bytes(type), layout_of(base, follows_pointers));
    if (tag != TAG_STRUCTURE && tag != TAG_UNION) return format("%s/%" PRIu64, spell_type(type), type_bytes(type));

    strings parts = {0};
    metadata_list members = members_of(type);
    FOR_EACH (member, members)
        APPEND(parts,
               format("%s@%" PRIu64 "+%" PRIu64 ":%s", name_in(*member), LLVMDITypeGetOffsetInBits(*member),
                      LLVMDITypeGetSizeInBits(*member), layout_of(operand(*member, BASE_OPERAND), follows_pointers)));
    return format("{%s}/%" PRIu64, join(parts, ";"), type_bytes(type));
}

const char *describe_layout(LLVMMetadataRef type) { return layout_of(type, true); }

void find_pointers(LLVMMetadataRef type, uint32_t offset, offset_list *offsets) {
    type = unqualified(type);
    if (tag_of(type) == TAG_POINTER) APPEND(*offsets, offset);
    if (tag_of(type) == TAG_STRUCTURE) {
        metadata_list members = members_of(type);
        FOR_EACH (member, members)
            find_pointers(operand(*member, BASE_OPERAND), offset + (uint32_t)(LLVMDITypeGetOffsetInBits(*member) / 8),
                          offsets);
    }
    if (tag_of(type) == TAG_ARRAY) {
        LLVMMetadataRef element = operand(type, BASE_OPERAND);
        uint32_t step = (uint32_t)type_bytes(element), size = (uint32_t)type_bytes(type);
        for (uint32_t at = 0; step && at + step <= size; at += step) find_pointers(element, offset + at, offsets);
    }
}
