// Which dtype and kernel an elementwise operation takes, and the shape of its result.
#include "array/core.h"
#include "array/operations.h"

#define DESCRIBE_UNARY(operation, name, rules, text) [HD_OP_##operation] = {#name, rules, 1},
#define DESCRIBE_BINARY(operation, name, rules, text) [HD_OP_##operation] = {#name, rules, 2},
static const struct {
    const char *name;
    unsigned rules;
    int inputs;
} operations[OPERATION_COUNT] = {HD_FOR_UNARY_OPERATIONS(DESCRIBE_UNARY) HD_FOR_BINARY_OPERATIONS(DESCRIBE_BINARY)};

static bool has_rule(hd_operation operation, unsigned rule) { return (operations[operation].rules & rule) == rule; }

static bool check_operation(hd_operation operation, int inputs) {
    if ((unsigned)operation < OPERATION_COUNT && operations[operation].inputs == inputs) return true;
    return hd_refuse(HD_ERROR_ARGUMENT, "%d is not an hd_operation of %d operands", (int)operation, inputs);
}

static hd_operation bitwise_twin(hd_operation operation) {
    switch (operation) {
    case HD_OP_LOGICAL_NOT: return HD_OP_BITWISE_INVERT;
    case HD_OP_LOGICAL_AND: return HD_OP_BITWISE_AND;
    case HD_OP_LOGICAL_OR: return HD_OP_BITWISE_OR;
    case HD_OP_LOGICAL_XOR: return HD_OP_BITWISE_XOR;
    default: return operation;
    }
}

// NULL if there are none.
static const map_kernels *find_kernels(hd_operation operation, hd_dtype dtype) {
    static const map_table *const families[][DTYPE_COUNT] = {
        {[HD_BOOL] = &hd_sums_bool8, HD_FOR_SIGNED_DTYPES(HD_TABLE_OF, hd_sums_)},
        {HD_FOR_DTYPES(HD_TABLE_OF, hd_quotients_)},
        {HD_FOR_DTYPES(HD_TABLE_OF, hd_logic_)},
        {HD_FOR_DTYPES(HD_TABLE_OF, hd_unary_)},
        {HD_FOR_INEXACT_DTYPES(HD_TABLE_OF, hd_math_)}};
    if (has_rule(operation, IGNORES_SIGN) && hd_dtype_kind(dtype) == KIND_UNSIGNED)
        dtype = hd_dtype_of(KIND_SIGNED, hd_dtype_bytes(dtype));
    operation = bitwise_twin(operation);
    for (size_t f = 0; f < sizeof families / sizeof *families; f++)
        if (families[f][dtype] && (*families[f][dtype])[operation].kernels[0]) return &(*families[f][dtype])[operation];
    return NULL;
}

static void *refuse_dtype(hd_operation operation, hd_dtype dtype) {
    return hd_refuse(HD_ERROR_DTYPE, "%s does not take %s; convert the operands to a dtype that it takes",
                     operations[operation].name, hd_dtype_name(dtype));
}

// What the inputs are converted to.
static hd_dtype working_dtype(hd_operation operation, hd_dtype a, hd_dtype b, hd_queue *queue) {
    if (has_rule(operation, TAKES_BOOLS)) return HD_BOOL;
    hd_dtype common = hd_dtype_promote(a, b);
    if (has_rule(operation, TAKES_FLOATS) && hd_dtype_kind(common) < KIND_FLOAT)
        common = operation == HD_OP_DIVIDE ? HD_FLOAT64 : hd_dtype_promote(hd_dtype_promote(a, HD_FLOAT32), b);
    return hd_dtype_for(queue, common);
}

static hd_dtype result_dtype(hd_operation operation, hd_dtype working) {
    if (has_rule(operation, GIVES_BOOLS)) return HD_BOOL;
    return operation == HD_OP_ABS || operation == HD_OP_REAL || operation == HD_OP_IMAG ? hd_real_dtype(working)
                                                                                        : working;
}

static bool broadcast_all(layout *all, const hd_array *const *inputs, int count) {
    all->rank = 0;
    for (int i = 0; i < count; i++) {
        if (hd_broadcast_with(all, inputs[i]->rank, inputs[i]->shape)) continue;
        return hd_refuse(HD_ERROR_ARGUMENT, "operands could not be broadcast together with shapes %s %s%s%s",
                         SHAPE_OF(inputs[0]), SHAPE_OF(inputs[count > 1]), count > 2 ? " " : "",
                         count > 2 ? SHAPE_OF(inputs[2]) : "");
    }
    return true;
}

// Laid out as its inputs are, so that a map of transposed arrays runs along memory too.
static hd_array *empty_result(home at, hd_dtype dtype, const hd_array *const *inputs, int count) {
    layout all;
    if (!broadcast_all(&all, inputs, count)) return NULL;
    hd_array whole = {.rank = all.rank, .shape = all.shape};
    const hd_array *model = NULL;
    for (int i = 0; i < count && all.rank > 1; i++)
        if (hd_have_one_shape(inputs[i], &whole) && (!model || hd_is_packed(inputs[i]))) model = inputs[i];
    return hd_empty_as(at, dtype, all.rank, all.shape, model);
}

static hd_array *full_like(const hd_array *x, hd_dtype dtype, int64_t value) {
    HAS_TEMPORARIES;
    return hd_spread(TEMPORARY(hd_as_dtype(TEMPORARY(hd_integer(value)), dtype)), x);
}

// What needs no kernel of its own.
static hd_array *without_kernel(hd_operation operation, const hd_array *x) {
    bool is_complex = hd_dtype_kind(x->dtype) == KIND_COMPLEX;
    if (is_complex && (operation == HD_OP_REAL || operation == HD_OP_IMAG))
        return hd_part_of(x, operation == HD_OP_IMAG);
    if (operation == HD_OP_REAL) return hd_array_retain(x);
    if (operation == HD_OP_IMAG) return full_like(x, x->dtype, 0);
    if (operation == HD_OP_ISFINITE || operation == HD_OP_ISINF || operation == HD_OP_ISNAN)
        return full_like(x, HD_BOOL, operation == HD_OP_ISFINITE);
    if (has_rule(operation, KEEPS_OTHERS) && (!is_complex || operation == HD_OP_POSITIVE)) return hd_spread(x, x);
    return refuse_dtype(operation, x->dtype);
}

hd_array *hd_array_unary(hd_operation operation, const hd_array *x) {
    if (!hd_is_placed(x) || !check_operation(operation, 1)) return NULL;
    hd_dtype dtype = working_dtype(operation, x->dtype, x->dtype, x->queue);
    const map_kernels *kernels = find_kernels(operation, dtype);
    if (!kernels) return without_kernel(operation, x);
    HAS_TEMPORARIES;
    hd_array *out = hd_empty_as(hd_home_of(x), result_dtype(operation, dtype), x->rank, x->shape, x);
    if (x->dtype != dtype) x = TEMPORARY(hd_as_dtype(x, dtype));
    return hd_result_if(out, hd_map(kernels, out, &x, 1, false));
}

static bool is_constant_of(const hd_array *x, bool (*test)(double)) {
    if (x->queue || hd_dtype_kind(x->dtype) == KIND_COMPLEX) return false;
    any_element converted = hd_convert_value(x->data, x->dtype, HD_FLOAT64);
    double value;
    memcpy(&value, &converted, sizeof value);
    return test(value);
}

static bool is_two(double value) { return value == 2; }
static bool is_negative(double value) { return value < 0; }

// `out` has the result's dtype and shape.
static bool map_two(hd_operation operation, hd_dtype dtype, const hd_array *out, const hd_array *a, const hd_array *b) {
    if (operation == HD_OP_POW && a->queue && is_constant_of(b, is_two)) operation = HD_OP_MULTIPLY, b = a;
    const map_kernels *kernels = find_kernels(operation, dtype);
    if (!kernels) return refuse_dtype(operation, dtype);
    if (operation == HD_OP_POW && hd_dtype_kind(dtype) == KIND_SIGNED && is_constant_of(b, is_negative))
        return hd_refuse(HD_ERROR_ARGUMENT,
                         "integers have no negative integer powers; convert the base to a floating dtype");
    HAS_TEMPORARIES;
    const hd_array *inputs[] = {a, b};
    for (int i = 0; i < 2 && out; i++) {
        if (inputs[i]->dtype != dtype)
            inputs[i] = TEMPORARY(hd_as_dtype(inputs[i], dtype));
        else if (hd_could_clobber(out, inputs[i]))
            inputs[i] = TEMPORARY(hd_spread(inputs[i], inputs[i]));
    }
    return hd_map(kernels, out, inputs, 2, has_rule(operation, COMMUTES));
}

// No dtype holds both uint64 and a signed integer, and a floating one would round them.
static hd_array *compare_mixed_signs(hd_operation operation, const hd_array *a, const hd_array *b, home at) {
    HAS_TEMPORARIES;
    bool first_is_signed = a->dtype != HD_UINT64;
    bool if_negative = operation == HD_OP_NOT_EQUAL || (operation != HD_OP_EQUAL && first_is_signed);
    const hd_array *with_sign = TEMPORARY(hd_as_placed(first_is_signed ? a : b, at));
    return hd_array_where(TEMPORARY(hd_array_binary(HD_OP_LESS, with_sign, TEMPORARY(hd_integer(0)))),
                          TEMPORARY(hd_array_constant(HD_BOOL, &if_negative)),
                          TEMPORARY(hd_array_binary(operation, TEMPORARY(hd_as_dtype(a, HD_UINT64)),
                                                    TEMPORARY(hd_as_dtype(b, HD_UINT64)))));
}

static bool mix_signs(hd_dtype a, hd_dtype b) { return a == HD_UINT64 && hd_dtype_kind(b) == KIND_SIGNED; }

static bool compares_mixed_signs(hd_operation operation, const hd_array *a, const hd_array *b) {
    return has_rule(operation, COMPARES) && (mix_signs(a->dtype, b->dtype) || mix_signs(b->dtype, a->dtype));
}

hd_array *hd_array_binary(hd_operation operation, const hd_array *a, const hd_array *b) {
    const hd_array *inputs[] = {a, b};
    home at;
    if (!hd_common_home(inputs, 2, &at) || !check_operation(operation, 2)) return NULL;
    if (operation == HD_OP_GREATER) return hd_array_binary(HD_OP_LESS, b, a);
    if (operation == HD_OP_GREATER_EQUAL) return hd_array_binary(HD_OP_LESS_EQUAL, b, a);
    if (compares_mixed_signs(operation, a, b)) return compare_mixed_signs(operation, a, b, at);
    hd_dtype dtype = working_dtype(operation, a->dtype, b->dtype, at.queue);
    hd_array *out = empty_result(at, result_dtype(operation, dtype), inputs, 2);
    return hd_result_if(out, out && map_two(operation, dtype, out, a, b));
}

static bool check_destination(hd_operation operation, const hd_array *out, hd_dtype result,
                              const hd_array *const *inputs, int count) {
    layout all;
    if (!hd_check_writable(out) || !broadcast_all(&all, inputs, count)) return false;
    layout with_out = all;
    if (!hd_broadcast_with(&with_out, out->rank, out->shape) ||
        !hd_have_one_shape(out, &(hd_array){.rank = with_out.rank, .shape = with_out.shape}))
        return hd_refuse(HD_ERROR_ARGUMENT, "an array of shape %s cannot take a result of shape %s in place",
                         SHAPE_OF(out), hd_spell_shape(all.rank, all.shape).text);
    return hd_dtype_kind(result) <= hd_dtype_kind(out->dtype) ||
           hd_refuse(HD_ERROR_DTYPE, "%s gives %s here, which an array of %s cannot take in place; convert it first",
                     operations[operation].name, hd_dtype_name(result), hd_dtype_name(out->dtype));
}

static bool store_unary(hd_operation operation, const hd_array *out, const hd_array *x) {
    home at;
    if (!hd_common_home((const hd_array *[]){out, x}, 2, &at)) return false;
    hd_dtype dtype = working_dtype(operation, x->dtype, x->dtype, at.queue), result = result_dtype(operation, dtype);
    if (!check_destination(operation, out, result, &x, 1)) return false;
    HAS_TEMPORARIES;
    const map_kernels *kernels = find_kernels(operation, dtype);
    if (!kernels || result != out->dtype || hd_could_clobber(out, x))
        return hd_assign(out, TEMPORARY(hd_array_unary(operation, x)));
    x = TEMPORARY(hd_as_dtype(x, dtype));
    return hd_map(kernels, out, &x, 1, false);
}

static bool store_binary(hd_operation operation, const hd_array *out, const hd_array *a, const hd_array *b) {
    home at;
    if (!hd_is_placed(out) || !hd_common_home((const hd_array *[]){out, a, b}, 3, &at) ||
        !check_operation(operation, 2))
        return false;
    if (operation == HD_OP_GREATER) return store_binary(HD_OP_LESS, out, b, a);
    if (operation == HD_OP_GREATER_EQUAL) return store_binary(HD_OP_LESS_EQUAL, out, b, a);
    hd_dtype dtype = working_dtype(operation, a->dtype, b->dtype, at.queue), result = result_dtype(operation, dtype);
    if (!check_destination(operation, out, result, (const hd_array *[]){a, b}, 2)) return false;
    if (result == out->dtype && !compares_mixed_signs(operation, a, b)) return map_two(operation, dtype, out, a, b);
    HAS_TEMPORARIES;
    return hd_assign(out, TEMPORARY(hd_array_binary(operation, a, b)));
}

hd_status hd_array_update(hd_operation operation, const hd_array *a, const hd_array *b) {
    return hd_status_of(store_binary(operation, a, a, b));
}

hd_status hd_array_store_(hd_operation operation, const hd_array *out, const hd_array *a, const hd_array *b) {
    return hd_status_of(b ? store_binary(operation, out, a, b) : store_unary(operation, out, a));
}

hd_array *hd_array_where(const hd_array *condition, const hd_array *a, const hd_array *b) {
    const hd_array *inputs[] = {condition, a, b};
    home at;
    if (!hd_common_home(inputs, 3, &at)) return NULL;
    HAS_TEMPORARIES;
    hd_dtype dtype = hd_dtype_for(at.queue, hd_dtype_promote(a->dtype, b->dtype));
    hd_array *out = empty_result(at, dtype, inputs, 3);
    if (!out) return NULL;
    const hd_array *converted[] = {TEMPORARY(hd_as_dtype(a, dtype)), TEMPORARY(hd_as_dtype(b, dtype)),
                                   TEMPORARY(hd_as_dtype(condition, HD_BOOL))};
    return hd_result_if(out, hd_map(&hd_moves[hd_dtype_bytes(dtype)].where, out, converted, 3, false));
}
