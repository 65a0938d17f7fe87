// Between Python's scalars and elements. As in NumPy, Python's own take the dtype of the array that they meet.
#include "core.h"

static bool is_signed(hd_dtype dtype) { return dtype >= HD_INT8 && dtype <= HD_INT64; }
static bool is_integer(hd_dtype dtype) { return dtype >= HD_INT8 && dtype <= HD_UINT64; }

static hd_dtype integer_dtype(PyObject *integer) {
    int overflow;
    PyLong_AsLongLongAndOverflow(integer, &overflow);
    return overflow > 0 ? HD_UINT64 : HD_INT64;
}

static bool python_dtype(PyObject *object, hd_dtype *dtype) {
    if (PyLong_Check(object))
        *dtype = PyBool_Check(object) ? HD_BOOL : integer_dtype(object);
    else if (PyFloat_Check(object) || PyComplex_Check(object))
        *dtype = PyFloat_Check(object) ? HD_FLOAT64 : HD_COMPLEX128;
    else
        return false;
    return true;
}

bool scalar_dtype(PyObject *object, hd_dtype *dtype) {
    if (python_dtype(object, dtype)) return true;
    if (is_array(object) || !PyObject_CheckBuffer(object)) return false;
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) != 0) {
        PyErr_Clear();
        return false;
    }
    bool is_scalar = view.ndim == 0 && buffer_dtype(&view, dtype);
    PyBuffer_Release(&view);
    return is_scalar;
}

// Sets no exception.
static bool read_in_range(PyObject *integer, hd_dtype dtype, uint64_t *bits) {
    int overflow, spare_bits = 64 - 8 * (int)hd_dtype_bytes(dtype);
    long long value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    *bits = (uint64_t)value;
    if (is_signed(dtype)) return !overflow && value <= INT64_MAX >> spare_bits && value >= ~(INT64_MAX >> spare_bits);
    if (overflow <= 0) return value >= 0 && *bits <= UINT64_MAX >> spare_bits;
    *bits = PyLong_AsUnsignedLongLong(integer);
    bool fits = !spare_bits && !PyErr_Occurred();
    PyErr_Clear();
    return fits;
}

static bool store_integer(PyObject *scalar, hd_dtype dtype, void *to) {
    OWNED_OBJECT *integer = PyNumber_Long(scalar);
    uint64_t bits;
    if (!integer) return false;
    if (!read_in_range(integer, dtype, &bits))
        return PyErr_Format(PyExc_OverflowError, "Python integer %S is out of bounds for %S; use a wider dtype",
                            integer, PyTuple_GetItem(dtype_objects, dtype));
    memcpy(to, &bits, hd_dtype_bytes(dtype)); // the low bytes come first on every host that Heddle has
    return true;
}

bool store_scalar(PyObject *scalar, hd_dtype dtype, void *to) {
    if (is_integer(dtype)) return store_integer(scalar, dtype, to);
    if (dtype == HD_BOOL) {
        int truth = PyObject_IsTrue(scalar);
        *(bool *)to = truth > 0;
        return truth >= 0;
    }
    double parts[2] = {0, 0};
    if (dtype < HD_COMPLEX64) {
        parts[0] = PyFloat_AsDouble(scalar);
    } else {
        OWNED_OBJECT *number = PyObject_CallFunctionObjArgs((PyObject *)&PyComplex_Type, scalar, NULL);
        if (!number) return false;
        parts[0] = PyComplex_RealAsDouble(number);
        parts[1] = PyComplex_ImagAsDouble(number);
    }
    float narrow[] = {(float)parts[0], (float)parts[1]};
    memcpy(to, dtype == HD_FLOAT32 || dtype == HD_COMPLEX64 ? (void *)narrow : parts, hd_dtype_bytes(dtype));
    return parts[0] != -1 || !PyErr_Occurred();
}

PyObject *load_scalar(hd_dtype dtype, const void *from) {
    union {
        uint64_t bits;
        float narrow[2];
        double wide[2];
    } value = {.wide = {0, 0}};
    size_t bytes = hd_dtype_bytes(dtype);
    memcpy(&value, from, bytes);
    if (is_signed(dtype)) return PyLong_FromLongLong((int64_t)(value.bits << (64 - 8 * bytes)) >> (64 - 8 * bytes));
    switch (dtype) {
    case HD_BOOL: return PyBool_FromLong(value.bits != 0);
    case HD_FLOAT32: return PyFloat_FromDouble(value.narrow[0]);
    case HD_FLOAT64: return PyFloat_FromDouble(value.wide[0]);
    case HD_COMPLEX64: return PyComplex_FromDoubles(value.narrow[0], value.narrow[1]);
    case HD_COMPLEX128: return PyComplex_FromDoubles(value.wide[0], value.wide[1]);
    default: return PyLong_FromUnsignedLongLong(value.bits);
    }
}

hd_array *constant_of(PyObject *scalar, hd_dtype dtype) {
    uint64_t value[2];
    if (!store_scalar(scalar, dtype, value)) return NULL;
    return hd_array_constant(dtype, value) ?: raise_status(hd_array_status());
}

static hd_dtype suited_dtype(hd_dtype own, hd_dtype other) {
    if (own == HD_BOOL || is_integer(own)) return other == HD_BOOL ? own : other;
    if (own == HD_FLOAT64) return other >= HD_FLOAT32 ? other : own;
    return other == HD_FLOAT32 || other == HD_COMPLEX64 ? HD_COMPLEX64 : own;
}

// One beyond 64 bits may round to the float of an integer within them. So it goes one step further from 0.
static hd_array *widened(PyObject *integer, hd_dtype own) {
    uint64_t bits;
    if (read_in_range(integer, own, &bits)) return constant_of(integer, own);
    double value = PyLong_AsDouble(integer);
    if (PyErr_Occurred()) value = own == HD_UINT64 ? INFINITY : -INFINITY;
    PyErr_Clear();
    if (value == 0x1p64 || value == -0x1p63) value = nextafter(value, value * 2);
    return hd_array_constant(HD_FLOAT64, &value) ?: raise_status(hd_array_status());
}

hd_array *operand_of(PyObject *object, PyObject *other, bool may_widen) {
    if (is_array(object)) return hd_array_retain(array_of(object));
    hd_dtype own;
    if (!python_dtype(object, &own)) return scalar_dtype(object, &own) ? constant_of(object, own) : NULL;
    hd_dtype dtype = other && is_array(other) ? suited_dtype(own, array_of(other)->dtype) : own;
    uint64_t bits;
    if (may_widen && is_integer(dtype) && !read_in_range(object, dtype, &bits)) return widened(object, own);
    return constant_of(object, dtype);
}
