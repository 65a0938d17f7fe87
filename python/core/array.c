// heddle.Array: its properties and operators. The package adds the methods that only call its functions.
#include "core.h"

#include <structmember.h>

PyTypeObject *array_type;

PyObject *new_array(hd_array *array, PyObject *device) {
    if (!array) return raise_status(hd_array_status());
    array_object *made = PyObject_New(array_object, array_type);
    if (!made) {
        hd_array_release(array);
        return NULL;
    }
    made->array = array;
    made->device = Py_NewRef(device);
    made->weak_references = NULL;
    return (PyObject *)made;
}

static void destroy_array(PyObject *self) {
    if (((array_object *)self)->weak_references) PyObject_ClearWeakRefs(self);
    hd_array_release(array_of(self));
    Py_DECREF(device_of(self));
    free_instance(self);
}

static PyObject *tuple_of(const int64_t *numbers, int count, int64_t factor) {
    OWNED_OBJECT *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i] * factor);
        if (!number || PyTuple_SetItem(tuple, i, number) != 0) return NULL;
    }
    return Py_XNewRef(tuple);
}

static const char *const space_names[] = {[HD_DEVICE] = "device", [HD_HOST] = "host", [HD_SHARED] = "shared"};

#define DEFINE_GETTER(name, value, text)                                    \
    static PyObject *get_##name(PyObject *self, void *Py_UNUSED(closure)) { \
        __attribute__((unused)) const hd_array *x = array_of(self);         \
        return value;                                                       \
    }
#define LIST_GETTER(name, value, text) {#name, get_##name, NULL, text, NULL},
#define FOR_EACH_PROPERTY(X)                                                                                        \
    X(dtype, Py_XNewRef(PyTuple_GetItem(dtype_objects, x->dtype)), "The type of the elements.")                     \
    X(device, Py_NewRef(device_of(self)), "Where its operations run.")                                              \
    X(space, PyUnicode_FromString(space_names[x->space]), "Its memory: 'device', 'host' or 'shared'.")              \
    X(ndim, PyLong_FromLong(x->rank), "The number of dimensions.")                                                  \
    X(size, PyLong_FromLongLong(x->size), "The number of elements.")                                                \
    X(shape, tuple_of(x->shape, x->rank, 1), "The extent of each dimension.")                                       \
    X(strides, tuple_of(x->strides, x->rank, (int64_t)hd_dtype_bytes(x->dtype)), "Each dimension's step in bytes.") \
    X(writeable, PyBool_FromLong(!x->is_read_only), "False for a broadcast view, and for read-only memory.")        \
    X(_address, PyLong_FromVoidPtr(x->data), NULL)
FOR_EACH_PROPERTY(DEFINE_GETTER)

static PyObject *item(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const hd_array *x = array_of(self);
    uint64_t value[2];
    if (x->size != 1)
        return PyErr_Format(PyExc_ValueError, "an array of %lld elements has no single value; use any, all or tolist",
                            (long long)x->size);
    if (!await_queue(x->queue) || !check_status(WITHOUT_GIL(hd_array_read(x, value)))) return NULL;
    return load_scalar(x->dtype, value);
}

static int to_bool(PyObject *self) {
    OWNED_OBJECT *value = item(self, NULL);
    return value ? PyObject_IsTrue(value) : -1;
}

static PyObject *to_scalar(PyObject *self, PyTypeObject *type) {
    if (array_of(self)->rank)
        return PyErr_Format(PyExc_TypeError, "only an array of no dimensions is a scalar; index this one, or use item");
    OWNED_OBJECT *value = item(self, NULL);
    return value ? PyObject_CallFunctionObjArgs((PyObject *)type, value, NULL) : NULL;
}

static PyObject *to_int(PyObject *self) { return to_scalar(self, &PyLong_Type); }
static PyObject *to_float(PyObject *self) { return to_scalar(self, &PyFloat_Type); }
static PyObject *to_complex(PyObject *self, PyObject *Py_UNUSED(nothing)) { return to_scalar(self, &PyComplex_Type); }

static PyObject *to_index(PyObject *self) {
    hd_dtype dtype = array_of(self)->dtype;
    if (dtype != HD_BOOL && dtype < HD_FLOAT32) return to_int(self);
    return PyErr_Format(PyExc_TypeError, "only an array of integers is an index, and this has %S",
                        PyTuple_GetItem(dtype_objects, dtype));
}

static Py_ssize_t length(PyObject *self) {
    if (array_of(self)->rank) return array_of(self)->shape[0];
    PyErr_SetString(PyExc_TypeError, "an array of no dimensions has no length");
    return -1;
}

// clang-format off
#define FOR_EACH_UNARY_SLOT(X) X(absolute, ABS) X(invert, BITWISE_INVERT) X(negative, NEGATIVE) X(positive, POSITIVE)
#define FOR_EACH_BINARY_SLOT(X)                                                                         \
    X(add, ADD) X(subtract, SUBTRACT) X(multiply, MULTIPLY) X(true_divide, DIVIDE) X(floor_divide, FLOOR_DIVIDE) \
    X(remainder, REMAINDER) X(and, BITWISE_AND) X(or, BITWISE_OR) X(xor, BITWISE_XOR)                   \
    X(lshift, BITWISE_LEFT_SHIFT) X(rshift, BITWISE_RIGHT_SHIFT)
// clang-format on

#define DEFINE_UNARY_SLOT(slot, operation) \
    static PyObject *slot_##slot(PyObject *x) { return apply_unary(HD_OP_##operation, x); }
#define DEFINE_BINARY_SLOTS(slot, operation)                                                                 \
    static PyObject *slot_##slot(PyObject *a, PyObject *b) { return apply_binary(HD_OP_##operation, a, b); } \
    static PyObject *slot_inplace_##slot(PyObject *a, PyObject *b) { return apply_in_place(HD_OP_##operation, a, b); }
FOR_EACH_UNARY_SLOT(DEFINE_UNARY_SLOT)
FOR_EACH_BINARY_SLOT(DEFINE_BINARY_SLOTS)

static PyObject *power(PyObject *a, PyObject *b, PyObject *modulus) {
    return modulus == Py_None ? apply_binary(HD_OP_POW, a, b) : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *a, PyObject *b, PyObject *modulus) {
    return modulus == Py_None ? apply_in_place(HD_OP_POW, a, b) : Py_NewRef(Py_NotImplemented);
}

static PyObject *matrix_product(PyObject *a, PyObject *b) {
    if (!is_array(a) || !is_array(b)) Py_RETURN_NOTIMPLEMENTED;
    return new_array(WITHOUT_GIL(hd_array_matmul(array_of(a), array_of(b))), device_of(a));
}

static PyObject *compare(PyObject *a, PyObject *b, int comparison) {
    static const hd_operation operations[] = {[Py_LT] = HD_OP_LESS,    [Py_LE] = HD_OP_LESS_EQUAL,
                                              [Py_EQ] = HD_OP_EQUAL,   [Py_NE] = HD_OP_NOT_EQUAL,
                                              [Py_GT] = HD_OP_GREATER, [Py_GE] = HD_OP_GREATER_EQUAL};
    return apply_binary(operations[comparison], a, b);
}

static PyGetSetDef properties[] = {FOR_EACH_PROPERTY(LIST_GETTER){0}};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(array_object, weak_references), READONLY, NULL}, {0}};

static PyMethodDef methods[] = {
    {"item", item, METH_NOARGS, "item($self, /)\n--\n\nThe only element, as a Python scalar."},
    {"tolist", array_to_list, METH_NOARGS, "tolist($self, /)\n--\n\nThe elements, as nested lists of Python scalars."},
    {"tobytes", array_to_bytes, METH_NOARGS,
     "tobytes($self, /)\n--\n\nThe elements' bytes, with the last dimension fastest."},
    {"__complex__", to_complex, METH_NOARGS, "__complex__($self, /)\n--\n\ncomplex(self)"},
    {0}};

#define LIST_UNARY_SLOT(slot, operation) {Py_nb_##slot, slot_##slot},
#define LIST_BINARY_SLOTS(slot, operation) {Py_nb_##slot, slot_##slot}, {Py_nb_inplace_##slot, slot_inplace_##slot},
static PyType_Slot slots[] = {
    {Py_tp_doc, "An array of the Array API standard. Make one with asarray, zeros and the like."},
    {Py_tp_dealloc, destroy_array},
    {Py_tp_hash, PyObject_HashNotImplemented},
    {Py_tp_richcompare, compare},
    {Py_tp_getset, properties},
    {Py_tp_members, members},
    {Py_tp_methods, methods},
    {Py_mp_length, length},
    {Py_mp_subscript, get_subscript},
    {Py_mp_ass_subscript, set_subscript},
    {Py_bf_getbuffer, export_buffer},
    {Py_bf_releasebuffer, end_export},
    {Py_nb_bool, to_bool},
    {Py_nb_int, to_int},
    {Py_nb_float, to_float},
    {Py_nb_index, to_index},
    {Py_nb_power, power},
    {Py_nb_inplace_power, power_in_place},
    {Py_nb_matrix_multiply, matrix_product},
    FOR_EACH_UNARY_SLOT(LIST_UNARY_SLOT) FOR_EACH_BINARY_SLOT(LIST_BINARY_SLOTS){0}};

PyType_Spec array_spec = {"heddle.Array", sizeof(array_object), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
