// An expression is a pattern for some type, in which these stand:
//   $e  a value of that type        $k  a constant of it            $T  its name
//   $i  a value of any integer type $d  a constant to divide by     $U  a type in which its arithmetic wraps
//   $c  a condition                 $n  a constant to shift by      $W  its width
//   $v  a value of any scalar type, converted                       $f  the suffix of its math functions
// Names in capitals are the macros of program.h.
#include "generator.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const integer_patterns[] = {
    "($U)$e + ($U)$e",
    "($U)$e + ($U)$k",
    "($U)$e - ($U)$e",
    "($U)$e * ($U)$e",
    "($U)$e * ($U)$k",
    "-($U)$e",
    "~$e",
    "$e & $e",
    "$e | $e",
    "$e ^ $e",
    "$e ^ $e",
    "($U)$e << (uint32_t)$i % $W",
    "$e >> (uint32_t)$i % $W",
    "($U)$e << $n",
    "$e >> $n",
    "ROTATE($U, $e, (uint32_t)$i)",
    "DIVIDE($T, $e, /, $e)",
    "DIVIDE($T, $e, %, $e)",
    "$e / $d",
    "$e % $d",
    "EXTREME($e, <, $e)",
    "EXTREME($e, >, $e)",
    "SATURATE($T, add, $e, $e)",
    "SATURATE($T, sub, $e, $e)",
    "(int16_t)$i * (int8_t)$i + (uint16_t)$i",
    "(int64_t)(int32_t)$i * (int32_t)$i >> $n % 64",
    "__builtin_popcountg(($U)$e)",
    "__builtin_clzg(($U)$e, 1)",
    "__builtin_ctzg(($U)$e, 1)",
    "__builtin_bswap32((uint32_t)$i)",
    "abs((int16_t)$i)",
    "llabs((int32_t)$i)",
    "(uint128_t)(uint64_t)$i * (uint64_t)$i >> 64",
    "__builtin_bitreverse16((uint16_t)$i)",
    "$c ? $e : $e",
    "$c ? $e : $e",
    "$v",
    "$v",
    "$v",
    "$v",
};

static const char *const real_patterns[] = {
    "$e + $e",
    "$e - $e",
    "$e * $e",
    "$e * $e + $e",
    "$e / $e",
    "$e / $k",
    "-$e",
    "sqrt$f(fabs$f($e))",
    "fma$f($e, $e, $e)",
    "copysign$f($e, SETTLE($e))",
    "fmin$f($e, $e)",
    "fmax$f($e, $e)",
    "fdim$f($e, $e)",
    "floor$f($e)",
    "ceil$f($e)",
    "trunc$f($e)",
    "round$f($e)",
    "rint$f($e)",
    "nearbyint$f($e)",
    "roundeven$f($e)",
    "ROUND_TO_LONG(llround$f, $e)",
    "ROUND_TO_LONG(lrint$f, $e)",
    "EXTREME($e, <, $e)",
    "EXTREME($e, >=, $e)",
    "$c ? $e : $e",
    "$v",
    "$v",
    "$v",
};

static const char *const comparisons[] = {"$e < $e", "$e <= $e", "$e > $e", "$e >= $k", "$e == $e", "$e != $e"};
static const char *const integer_tests[] = {"$e >> $n & 1",
                                            "$e & 1",
                                            "$e % 3 == 0",
                                            "OVERFLOWS($T, add, $e, $e)",
                                            "OVERFLOWS(int32_t, mul, (int32_t)$i, (int32_t)$i)",
                                            "OVERFLOWS(uint64_t, mul, (uint64_t)$i, (uint64_t)$i)"};
static const char *const real_tests[] = {"isnan($e)", "isfinite($e)", "isnormal($e)", "signbit(SETTLE($e))"};
static const char *const connectives[] = {"$c && $c", "$c || $c", "!$c", "$c ^ $c", "$c ? $c : $c"};

static uint64_t awkward_bits(unsigned width) {
    uint64_t power = (uint64_t)1 << below(width < 64 ? width : 64);
    switch (below(5)) {
    case 0: return below(16);
    case 1: return power - below(2);
    case 2: return -power;
    default: return random_bits();
    }
}

static void print_real(void) {
    static const char *const edges[] = {"0.0", "-0.0", "1.0", "-1.0", "0.5", "2.5", "0x1p-140", "0x1p31", "INFINITY"};
    if (one_in(3)) {
        printf("%s", ONE_OF(edges));
    } else {
        int numerator = (int)below(20001) - 10000;
        printf("(%d / %u.0)", numerator, 1 + below(100));
    }
}

void print_constant(const type *of) {
    printf("(%s)", of->name);
    if (of->kind == REAL) {
        print_real();
    } else if (of->bits > 64 && one_in(2)) {
        printf("((uint128_t)%#" PRIx64 "U << 64", awkward_bits(of->bits - 64));
        printf(" | %#" PRIx64 "U)", awkward_bits(64));
    } else {
        printf("%#" PRIx64 "U", of->kind == BOOLEAN ? below(2) : awkward_bits(of->bits));
    }
}

// Neither 0 nor -1.
static void print_divisor(const type *of) {
    unsigned bits = of->bits - of->is_signed < 64 ? of->bits - of->is_signed : 64;
    uint64_t size = awkward_bits(bits) & UINT64_MAX >> (64 - bits);
    bool is_negative = of->is_signed && size > 1 && one_in(3);
    printf("(%s)%s(int128_t)%" PRIu64 "U", of->name, is_negative ? "-" : "", size ? size : 1);
}

// Starts a conversion, which one parenthesis ends.
static void open_conversion(const type *to, const type *from) {
    unsigned size_bits = to->bits - to->is_signed;
    if (from->kind == REAL && to->kind == INTEGER)
        printf("TO_INTEGER(%s, 0x1p%uF, ", to->name, size_bits < 127 ? size_bits : 127);
    else
        printf("(%s)(", to->name);
}

static void print_converted(const type *to, const type *from, int depth) {
    open_conversion(to, from);
    print_value(from, depth);
    printf(")");
}

void expand(const char *pattern, const type *of, int depth) {
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            putchar(*at);
            continue;
        }
        switch (*++at) {
        case 'e': print_value(of, depth - 1); break;
        case 'i': print_value(any_integer(), depth - 1); break;
        case 'c': print_value(boolean, depth > 1 ? depth - 1 : depth); break;
        case 'v': print_converted(of, any_scalar(), depth - 1); break;
        case 'k': print_constant(of); break;
        case 'd': print_divisor(of); break;
        case 'n': printf("%u", below(of->bits)); break;
        case 'T': printf("%s", of->name); break;
        case 'U': printf("%s", of->wrapping); break;
        case 'W': printf("%u", of->bits); break;
        case 'f': printf("%s", of->bits == 32 ? "f" : ""); break;
        default: abort();
        }
    }
}

static void print_load(const type *of, int depth) {
    const object *whole = one_in(2) ? find_object(READS, of) : NULL;
    object from = scalar_in(*(whole ? whole : find_object(READS, NULL)), depth > 0);
    open_conversion(of, from.type);
    expand(from.is_raw && from.type->kind == REAL ? text("SETTLE(%s)", from.text) : from.text, of, depth);
    printf(")");
}

static void print_condition(int depth) {
    const type *compared = any_scalar();
    if (depth > 1 && one_in(3))
        expand(ONE_OF(connectives), boolean, depth);
    else if (compared->kind != BOOLEAN && one_in(2))
        expand(compared->kind == REAL ? ONE_OF(real_tests) : ONE_OF(integer_tests), compared, depth);
    else
        expand(ONE_OF(comparisons), compared, depth);
}

static void print_record(const type *of, int depth) {
    const object *whole = one_in(4) ? NULL : find_object(READS, of);
    if (!whole) {
        printf("((%s)", of->name);
        print_initializer(of, 0, false);
        printf(")");
    } else {
        expand(depth > 0 && one_in(4) ? "($c ? $e : $e)" : element_of(*whole, depth > 0).text, of, depth);
    }
}

void print_value(const type *of, int depth) {
    if (is_record(of)) {
        print_record(of, depth);
    } else if (depth <= 0 && one_in(6)) {
        print_constant(of);
    } else if (depth <= 0 || (of->kind != BOOLEAN && one_in(4))) {
        print_load(of, depth);
    } else {
        printf("(%s)(", of->name);
        if (of->kind == BOOLEAN)
            print_condition(depth);
        else
            expand(of->kind == REAL ? ONE_OF(real_patterns) : ONE_OF(integer_patterns), of, depth);
        printf(")");
    }
}

void print_initializer(const type *of, unsigned length, bool is_constant) {
    if (!length && !is_record(of)) {
        const char *variable = of->kind == REAL ? "SETTLE($e)" : "$e";
        expand(is_constant || one_in(3) ? "$k" : variable, of, 1);
        return;
    }
    unsigned fields = of->kind == UNION ? 1 : of->field_count;
    printf("{");
    for (unsigned i = 0; i < (length ? length : fields); i++) {
        field part = length ? (field){of, 0} : of->fields[i];
        print_initializer(part.type, part.length, is_constant);
        printf(", ");
    }
    printf("}");
}

// A struct goes by way of a copy, since the value may be read from where it is stored.
void print_store(object to, int depth) {
    expand(to.text, to.type, 1);
    if (is_record(to.type))
        expand(" = COPY($e);\n", to.type, depth);
    else
        expand(to.is_raw && to.type->kind == REAL ? " = SETTLE($e);\n" : " = $e;\n", to.type, depth);
}

// To `length` elements of the model, or of any other array of its type: private, global or constant.
void print_pointer(const object *model, unsigned length, bool is_writable) {
    for (unsigned choices = below(3); choices--;) {
        const object *other = find_object(ARRAY | READS | (is_writable ? WRITES : 0), model->type);
        if (other->length >= length) expand(text("$c ? %s : ", other->text), boolean, 1);
    }
    expand(text("%s + (uint32_t)$i %% %u", model->text, model->length - length + 1), boolean, 1);
}
