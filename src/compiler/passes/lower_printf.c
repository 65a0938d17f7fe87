// Gives each call of printf a function that writes its record, as image/messages.h lays it out. The arguments stay in
// registers: an array of them would give the kernel a stack.
#include "compiler/ir/build.h"
#include "compiler/passes/message_sites.h"
#include "image/messages.h"
#include "text/conversion.h"

#include <string.h>

enum { WORD = sizeof(uint64_t), SHORT_FORMAT = 96 }; // whose stores are less code than a loop
enum { WRITER_LEDGER, WRITER_FORMAT, WRITER_FIRST_ARGUMENT };

typedef struct {
    hd_print_kind kind;
    LLVMValueRef value;  // in the caller: a text's pointer, or else an i64
    LLVMValueRef length; // in the writer, of a text
} printed;
typedef LIST(printed) printed_list;

static void refuse_conversions(const char *known_format) {
    for (const char *at = known_format; (at = strchr(at, '%'));) {
        hd_conversion next = hd_read_conversion(at);
        const char *cure = hd_conversion_cure(next.kind);
        if (cure) build_refusal(format("calls printf with '%.*s': %s", (int)(next.end - at), at, cure));
        at = next.end;
    }
}

// C widens a float to a double. The host does that, so a device without doubles can print floats.
static printed describe_real(LLVMValueRef value) {
    if (LLVMIsAFPExtInst(value)) value = LLVMGetOperand(value, 0);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind)
        return (printed){HD_PRINT_DOUBLE, .value = reinterpret(value, ir.i64)};
    value = LLVMBuildFPCast(ir.builder, value, LLVMFloatTypeInContext(ir.context), "");
    return (printed){HD_PRINT_FLOAT, .value = resize(reinterpret(value, ir.i32), 64, false)};
}

static printed describe(LLVMValueRef value, bool may_be_text) {
    switch (LLVMGetTypeKind(LLVMTypeOf(value))) {
    case LLVMPointerTypeKind:
        return may_be_text ? (printed){HD_PRINT_TEXT, .value = value}
                           : (printed){HD_PRINT_INTEGER, .value = reinterpret(value, ir.i64)};
    case LLVMIntegerTypeKind: return (printed){HD_PRINT_INTEGER, .value = resize(value, 64, true)};
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return describe_real(value);
    case LLVMX86_FP80TypeKind:
    case LLVMFP128TypeKind: build_refusal("passes printf a long double or __float128; cast it to double"); break;
    default: build_refusal("passes printf a vector, a complex number or a struct; print its parts");
    }
    return (printed){HD_PRINT_INTEGER, .value = int64(0)};
}

// The conversion whose value is that argument.
static hd_conversion conversion_of(const char *known_format, unsigned argument) {
    unsigned taken = 0;
    for (const char *at = known_format; (at = strchr(at, '%'));) {
        hd_conversion next = hd_read_conversion(at);
        taken += next.arguments;
        if (taken == argument + 1) return next;
        at = next.end;
    }
    return (hd_conversion){.kind = HD_CONVERTS_UNKNOWN};
}

static LLVMValueRef measure(LLVMValueRef text, LLVMValueRef limit) {
    return call_named("hd_text_length_", ir.i32, VALUES(text, limit));
}

static LLVMValueRef words_of(LLVMValueRef length) {
    return add(shift_right(resize(length, 64, false), int64(3)), int64(1));
}

static LLVMValueRef measure_argument(LLVMValueRef writer, const char *known_format, printed_list arguments,
                                     unsigned i) {
    LLVMValueRef text = LLVMGetParam(writer, WRITER_FIRST_ARGUMENT + i), star = int32(0);
    if (i && arguments.items[i - 1].kind == HD_PRINT_INTEGER)
        star = resize(LLVMGetParam(writer, WRITER_FIRST_ARGUMENT + i - 1), 32, true);
    if (!known_format)
        return measure(
            text, call_named("hd_text_limit_", ir.i32, VALUES(LLVMGetParam(writer, WRITER_FORMAT), int32(i), star)));
    int precision = conversion_of(known_format, i).precision;
    return measure(text, precision == HD_STAR ? star : like(star, precision));
}

// These three give the address after what they wrote.
static LLVMValueRef put_word(LLVMValueRef at, LLVMValueRef word) {
    store_at(word, at, 0, WORD);
    return offset_pointer(at, int64(WORD));
}

static LLVMValueRef put_text(LLVMValueRef at, LLVMValueRef text, LLVMValueRef length) {
    return call_named("hd_put_text_", ir.pointer, VALUES(at, text, length));
}

static LLVMValueRef put_constant(LLVMValueRef at, const char *bytes, size_t size) {
    for (size_t done = 0; done < size; done += WORD) {
        int64_t word = 0;
        memcpy(&word, bytes + done, size - done < WORD ? size - done : WORD);
        at = put_word(at, int64(word));
    }
    return at;
}

static LLVMValueRef begin_writer(LLVMModuleRef module, printed_list arguments) {
    unsigned count = WRITER_FIRST_ARGUMENT + (unsigned)arguments.count;
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, count);
    types[WRITER_LEDGER] = types[WRITER_FORMAT] = ir.pointer;
    for (size_t i = 0; i < arguments.count; i++)
        types[WRITER_FIRST_ARGUMENT + i] = LLVMTypeOf(arguments.items[i].value);
    LLVMValueRef writer = begin_function(module, "print", ir.i32, types, count);
    add_attribute(writer, LLVMAttributeFunctionIndex, "noinline", 0);
    add_attribute(writer, LLVMAttributeFunctionIndex, "cold", 0);
    return writer;
}

static LLVMValueRef build_writer(LLVMModuleRef module, const char *known_format, printed_list arguments) {
    LLVMValueRef writer = begin_writer(module, arguments), format_text = LLVMGetParam(writer, WRITER_FORMAT);
    LLVMValueRef format_length =
        known_format ? int32((uint32_t)strlen(known_format)) : measure(format_text, int32((uint32_t)HD_NO_NUMBER));
    size_t fixed_words = sizeof(hd_print_record) / WORD + (arguments.count + WORD - 1) / WORD + arguments.count;
    LLVMValueRef words = add(int64((int64_t)fixed_words), words_of(format_length));
    for (unsigned i = 0; i < arguments.count; i++) {
        if (arguments.items[i].kind != HD_PRINT_TEXT) continue;
        arguments.items[i].length = measure_argument(writer, known_format, arguments, i);
        words = add(words, add(words_of(arguments.items[i].length), int64(1)));
    }
    LLVMValueRef record =
        call_named("hd_begin_record_", ir.pointer,
                   VALUES(LLVMGetParam(writer, WRITER_LEDGER), words, format_length, int32((uint32_t)arguments.count)));
    LLVMBasicBlockRef dropped = new_block("dropped");
    continue_if(LLVMBuildIsNotNull(ir.builder, record, ""), dropped);

    LLVMValueRef at = offset_pointer(record, int64(sizeof(hd_print_record)));
    at = known_format && strlen(known_format) < SHORT_FORMAT ? put_constant(at, known_format, strlen(known_format) + 1)
                                                             : put_text(at, format_text, format_length);
    char *kinds = allocate(arguments.count + 1);
    for (size_t i = 0; i < arguments.count; i++) kinds[i] = (char)arguments.items[i].kind;
    at = put_constant(at, kinds, arguments.count);
    for (unsigned i = 0; i < arguments.count; i++) {
        LLVMValueRef value = LLVMGetParam(writer, WRITER_FIRST_ARGUMENT + i), length = arguments.items[i].length;
        at = put_word(at, reinterpret(value, ir.i64));
        if (length) at = put_text(put_word(at, resize(length, 64, false)), value, length);
    }
    store_at(resize(int32(true), 16, false), record, offsetof(hd_print_record, is_whole), WORD);
    LLVMBuildRet(ir.builder, int32(0));
    move_to(dropped);
    LLVMBuildRet(ir.builder, int32(UINT32_MAX));
    return writer;
}

LLVMValueRef build_printf(LLVMValueRef site, LLVMValueRef format_text, value_list arguments) {
    const char *known_format = constant_text(format_text);
    if (known_format) refuse_conversions(known_format);
    if (arguments.count > UINT16_MAX) build_refusal("passes printf more than 65535 arguments; print in parts");
    printed_list described = {0};
    value_list passed = {0};
    APPEND(passed, call_messages());
    APPEND(passed, format_text);
    for (unsigned i = 0; i < arguments.count; i++) {
        APPEND(described,
               describe(arguments.items[i], !known_format || conversion_of(known_format, i).kind == HD_CONVERTS_TEXT));
        APPEND(passed, described.items[i].value);
    }

    LLVMValueRef writer = build_writer(module_of(site), known_format, described);
    move_before(site);
    return call(writer, passed.items, (unsigned)passed.count);
}
