#include "array/core.h"

#include <complex.h>

// clang-format off
#define FOR_EACH_DTYPE(X)                                                                                    \
    X(HD_BOOL, "bool", KIND_BOOL, bool) X(HD_INT8, "int8", KIND_SIGNED, int8_t)                              \
    X(HD_INT16, "int16", KIND_SIGNED, int16_t) X(HD_INT32, "int32", KIND_SIGNED, int32_t)                    \
    X(HD_INT64, "int64", KIND_SIGNED, int64_t) X(HD_UINT8, "uint8", KIND_UNSIGNED, uint8_t)                  \
    X(HD_UINT16, "uint16", KIND_UNSIGNED, uint16_t) X(HD_UINT32, "uint32", KIND_UNSIGNED, uint32_t)          \
    X(HD_UINT64, "uint64", KIND_UNSIGNED, uint64_t) X(HD_FLOAT32, "float32", KIND_FLOAT, float)              \
    X(HD_FLOAT64, "float64", KIND_FLOAT, double) X(HD_COMPLEX64, "complex64", KIND_COMPLEX, float _Complex) \
    X(HD_COMPLEX128, "complex128", KIND_COMPLEX, double _Complex)
// clang-format on

#define DESCRIBE(dtype, name, kind, type) [dtype] = {name, kind, sizeof(type)},
static const struct {
    const char *name;
    dtype_kind kind;
    unsigned bytes;
} dtypes[] = {FOR_EACH_DTYPE(DESCRIBE)};

size_t hd_dtype_bytes(hd_dtype dtype) { return (unsigned)dtype < DTYPE_COUNT ? dtypes[dtype].bytes : 0; }
dtype_kind hd_dtype_kind(hd_dtype dtype) { return dtypes[dtype].kind; }
const char *hd_dtype_name(hd_dtype dtype) { return dtypes[dtype].name; }

hd_dtype hd_dtype_of(dtype_kind kind, size_t bytes) {
    hd_dtype dtype = 0;
    while (dtype < HD_COMPLEX128 && (dtypes[dtype].kind != kind || dtypes[dtype].bytes != bytes)) dtype++;
    return dtype;
}

hd_element_ hd_dtype_element(hd_dtype dtype) {
    static const hd_element_ elements[] = {HD_U8_,  HD_I8_,  HD_I16_, HD_I32_, HD_I64_, HD_U8_,
                                           HD_U16_, HD_U32_, HD_U64_, HD_F32_, HD_F64_};
    return elements[dtype];
}

hd_dtype hd_dtype_for(hd_queue *queue, hd_dtype dtype) {
    if ((dtype != HD_FLOAT64 && dtype != HD_COMPLEX128) || hd_queue_device(queue)->has_double) return dtype;
    return dtype == HD_FLOAT64 ? HD_FLOAT32 : HD_COMPLEX64;
}

hd_dtype hd_real_dtype(hd_dtype dtype) {
    return dtypes[dtype].kind == KIND_COMPLEX ? hd_dtype_of(KIND_FLOAT, dtypes[dtype].bytes / 2) : dtype;
}

hd_dtype hd_complex_dtype(hd_dtype dtype) { return hd_real_dtype(dtype) == HD_FLOAT32 ? HD_COMPLEX64 : HD_COMPLEX128; }

// Of the least floating type that NumPy takes to hold its values.
static unsigned real_bytes(hd_dtype dtype) {
    if (dtypes[dtype].kind >= KIND_FLOAT) return dtypes[dtype].bytes / (dtypes[dtype].kind == KIND_COMPLEX ? 2 : 1);
    return dtypes[dtype].bytes <= 2 ? sizeof(float) : sizeof(double);
}

hd_dtype hd_dtype_promote(hd_dtype a, hd_dtype b) {
    if (a == b || (unsigned)a >= DTYPE_COUNT || (unsigned)b >= DTYPE_COUNT) return a;
    if (dtypes[a].kind > dtypes[b].kind) return hd_dtype_promote(b, a);
    dtype_kind kind = dtypes[b].kind;
    if (a == HD_BOOL) return b;
    if (kind >= KIND_FLOAT)
        return hd_dtype_of(kind, hd_max(real_bytes(a), real_bytes(b)) * (kind == KIND_COMPLEX ? 2 : 1));
    size_t bytes = hd_max((size_t)dtypes[a].bytes * (dtypes[a].kind == kind ? 1 : 2), dtypes[b].bytes);
    return bytes > sizeof(int64_t) ? HD_FLOAT64 : hd_dtype_of(kind, bytes);
}

// A long double holds every value exactly, so there is one rounding.
typedef long double _Complex exact_value;

static exact_value read_exactly(const void *value, hd_dtype dtype) {
#define READ(dtype, name, kind, type) \
    case dtype: return *(type *)memcpy(&(type){0}, value, sizeof(type));
    switch (dtype) { FOR_EACH_DTYPE(READ) }
    return 0;
}

any_element hd_convert_value(const void *value, hd_dtype from, hd_dtype to) {
    exact_value exact = read_exactly(value, from);
    any_element converted = {{0}};
    if (dtypes[to].kind == KIND_SIGNED || dtypes[to].kind == KIND_UNSIGNED) { // the low bytes come first, so this wraps
        converted.halves[0] = creall(exact) < 0 ? (uint64_t)(int64_t)creall(exact) : (uint64_t)creall(exact);
        return converted;
    }
#define WRITE(dtype, name, kind, type) \
    case dtype: memcpy(&converted, &(type){(type)exact}, sizeof(type)); break;
    switch (to) { FOR_EACH_DTYPE(WRITE) }
    return converted;
}
