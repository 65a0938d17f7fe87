// DLPack's capsules, versioned and legacy. The package deals with devices, streams and copies.
#include "core.h"

// The layouts and numbers are DLPack 1.0's.
enum { MAJOR_VERSION = 1, IS_READ_ONLY = 1 << 0, IS_COPIED = 1 << 1 };
enum { CODE_INT = 0, CODE_UINT = 1, CODE_FLOAT = 2, CODE_COMPLEX = 5, CODE_BOOL = 6 };

typedef struct {
    void *data;
    int32_t device_type, device_id, rank;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
} tensor;

typedef struct legacy_tensor {
    tensor tensor;
    void *context;
    void (*deleter)(struct legacy_tensor *self);
} legacy_tensor;

typedef struct versioned_tensor {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct versioned_tensor *self);
    uint64_t flags;
    tensor tensor;
} versioned_tensor;

static const char legacy_name[] = "dltensor", versioned_name[] = "dltensor_versioned";

static const uint8_t codes[DTYPE_COUNT] = {CODE_BOOL,  CODE_INT,     CODE_INT,    CODE_INT,  CODE_INT,
                                           CODE_UINT,  CODE_UINT,    CODE_UINT,   CODE_UINT, CODE_FLOAT,
                                           CODE_FLOAT, CODE_COMPLEX, CODE_COMPLEX};

// A consumer may call the deleter on any thread, and after the interpreter has ended.
static void end_loan(void *loan, PyObject *array) {
    free(loan);
    if (!Py_IsInitialized()) return;
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF(array);
    PyGILState_Release(state);
}

static void delete_legacy(legacy_tensor *self) { end_loan(self, self->context); }
static void delete_versioned(versioned_tensor *self) { end_loan(self, self->context); }

// A capsule that still has one of the two names is responsible for its tensor. A deleter may run Python code.
static void destroy_capsule(PyObject *capsule) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    legacy_tensor *legacy = PyCapsule_IsValid(capsule, legacy_name) ? PyCapsule_GetPointer(capsule, legacy_name) : NULL;
    versioned_tensor *versioned =
        PyCapsule_IsValid(capsule, versioned_name) ? PyCapsule_GetPointer(capsule, versioned_name) : NULL;
    if (legacy && legacy->deleter) legacy->deleter(legacy);
    if (versioned && versioned->deleter) versioned->deleter(versioned);
    PyErr_Restore(type, value, traceback);
}

static PyObject *to_capsule(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *array;
    int type, id, is_versioned, is_copied;
    if (!PyArg_ParseTuple(arguments, "O!(ii)pp", array_type, &array, &type, &id, &is_versioned, &is_copied))
        return NULL;
    const hd_array *x = array_of(array);
    tensor lent = {x->data, type,     id,         x->rank, codes[x->dtype], (uint8_t)(8 * hd_dtype_bytes(x->dtype)),
                   1,       x->shape, x->strides, 0};
    void *loan = malloc(sizeof(versioned_tensor));
    if (!loan) return PyErr_NoMemory();
    uint64_t flags = (x->is_read_only ? IS_READ_ONLY : 0) | (is_copied ? IS_COPIED : 0);
    if (is_versioned)
        *(versioned_tensor *)loan = (versioned_tensor){MAJOR_VERSION, 0, array, delete_versioned, flags, lent};
    else
        *(legacy_tensor *)loan = (legacy_tensor){lent, array, delete_legacy};
    Py_INCREF(array);
    PyObject *capsule = PyCapsule_New(loan, is_versioned ? versioned_name : legacy_name, destroy_capsule);
    if (!capsule) end_loan(loan, array);
    return capsule;
}

static bool read_tensor(const tensor *given, hd_array *layout) {
    for (int each = 0; each < DTYPE_COUNT && given->lanes == 1; each++) {
        if (codes[each] != given->code || 8 * hd_dtype_bytes((hd_dtype)each) != given->bits) continue;
        *layout = (hd_array){(char *)given->data + given->byte_offset, .dtype = (hd_dtype)each, .rank = given->rank,
                             .shape = given->shape, .strides = given->strides};
        return true;
    }
    PyErr_Format(PyExc_BufferError,
                 "Heddle has no dtype of DLPack's code %d with %d bits in %d lanes; convert it first", given->code,
                 given->bits, given->lanes);
    return false;
}

// The tensor moves to a capsule of ours, which lasts as long as the array's memory.
static PyObject *from_capsule(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *device;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, device_type, &device)) return NULL;
    bool is_versioned = PyCapsule_IsValid(capsule, versioned_name);
    if (!is_versioned && !PyCapsule_IsValid(capsule, legacy_name))
        return PyErr_Format(PyExc_BufferError, "__dlpack__ gave %R, and not a capsule that is still unused", capsule);
    const char *name = is_versioned ? versioned_name : legacy_name;
    void *loan = PyCapsule_GetPointer(capsule, name);
    const versioned_tensor *versioned = loan;
    if (is_versioned && versioned->major != MAJOR_VERSION)
        return PyErr_Format(PyExc_BufferError, "Heddle reads DLPack %d, and this is %u; update Heddle", MAJOR_VERSION,
                            versioned->major);
    hd_array layout;
    if (!read_tensor(is_versioned ? &versioned->tensor : &((legacy_tensor *)loan)->tensor, &layout)) return NULL;
    layout.is_read_only = is_versioned && versioned->flags & IS_READ_ONLY;

    OWNED_OBJECT *owner = PyCapsule_New(loan, name, destroy_capsule);
    if (!owner) return NULL;
    PyCapsule_SetName(capsule, is_versioned ? "used_dltensor_versioned" : "used_dltensor");
    return wrap_memory(layout, device, owner);
}

PyMethodDef dlpack_functions[] = {
    {"to_capsule", to_capsule, METH_VARARGS, NULL}, {"from_capsule", from_capsule, METH_VARARGS, NULL}, {0}};
