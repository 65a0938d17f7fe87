// x[key] and x[key] = value.
#include "core.h"

enum { MOST_PARTS = 2 * HD_ARRAY_MAX_RANK + 1 };

typedef struct {
    int count;
    bool has_arrays;
    hd_index parts[MOST_PARTS];
} subscript;

static void release_parts(subscript *key) {
    for (int i = 0; i < key->count; i++) hd_array_release((hd_array *)key->parts[i].array);
}

// Lists, and other libraries' arrays, go to the device of `like`.
static PyObject *as_array(PyObject *given, PyObject *like, PyObject *dtype) {
    if (is_array(given)) return Py_NewRef(given);
    OWNED_OBJECT *arguments = PyTuple_Pack(1, given);
    OWNED_OBJECT *keywords = Py_BuildValue("{sOsO}", "device", device_of(like), "dtype", dtype);
    return arguments && keywords ? PyObject_Call(package_asarray, arguments, keywords) : NULL;
}

static bool read_array_part(PyObject *self, PyObject *given, hd_index *part) {
    bool is_empty_list = PyList_Check(given) && !PyList_Size(given);
    OWNED_OBJECT *indices = as_array(given, self, is_empty_list ? PyTuple_GetItem(dtype_objects, HD_INT64) : Py_None);
    if (indices) *part = (hd_index){HD_INDEX_ARRAY, .array = hd_array_retain(array_of(indices))};
    return indices;
}

static bool read_part(PyObject *self, PyObject *given, hd_index *part) {
    *part = (hd_index){.kind = given == Py_None ? HD_INDEX_NEW_AXIS : HD_INDEX_ELLIPSIS};
    if (given == Py_None || given == Py_Ellipsis) return true;
    if (PySlice_Check(given)) {
        part->kind = HD_INDEX_SLICE;
        return PySlice_Unpack(given, &part->start, &part->stop, &part->step) == 0;
    }
    hd_dtype dtype;
    bool is_scalar = scalar_dtype(given, &dtype);
    if (is_scalar ? dtype == HD_BOOL
                  : PyList_Check(given) || PyTuple_Check(given) || PyRange_Check(given) ||
                        PyObject_HasAttrString(given, "__dlpack__"))
        return read_array_part(self, given, part);
    if (!PyIndex_Check(given))
        return PyErr_Format(
            PyExc_IndexError,
            "an index is an integer, a slice, ..., None, or an array of integers or booleans, and not %R", given);
    *part = (hd_index){HD_INDEX_AT, .start = PyNumber_AsSsize_t(given, PyExc_IndexError)};
    return part->start != -1 || !PyErr_Occurred();
}

// With arrays the library will wait, so this does first.
static bool read_subscript(PyObject *self, PyObject *given, subscript *key) {
    key->count = 0;
    key->has_arrays = false;
    Py_ssize_t count = PyTuple_Check(given) ? PyTuple_Size(given) : 1;
    if (count > MOST_PARTS) return PyErr_Format(PyExc_IndexError, "too many indices: %zd", count);
    for (; key->count < count; key->count++) {
        hd_index *part = &key->parts[key->count];
        if (!read_part(self, PyTuple_Check(given) ? PyTuple_GetItem(given, key->count) : given, part)) return false;
        key->has_arrays |= part->kind == HD_INDEX_ARRAY;
    }
    return !key->has_arrays || await_queue(array_of(self)->queue);
}

PyObject *get_subscript(PyObject *self, PyObject *given) {
    __attribute__((cleanup(release_parts))) subscript key;
    if (!read_subscript(self, given, &key)) return NULL;
    const hd_array *x = array_of(self);
    return new_array(key.has_arrays ? WITHOUT_GIL(hd_array_get(x, key.count, key.parts))
                                    : hd_array_get(x, key.count, key.parts),
                     device_of(self));
}

static hd_array *read_value(PyObject *self, PyObject *given) {
    hd_dtype own, dtype = array_of(self)->dtype;
    if (scalar_dtype(given, &own)) return constant_of(given, dtype);
    OWNED_OBJECT *value = as_array(given, self, PyTuple_GetItem(dtype_objects, dtype));
    return value ? hd_array_retain(array_of(value)) : NULL;
}

int set_subscript(PyObject *self, PyObject *given_key, PyObject *given_value) {
    if (!given_value) {
        PyErr_SetString(PyExc_ValueError, "an array's elements cannot be deleted; select those to keep");
        return -1;
    }
    __attribute__((cleanup(release_parts))) subscript key;
    OWNED_ARRAY *value = read_subscript(self, given_key, &key) ? read_value(self, given_value) : NULL;
    return value && check_status(WITHOUT_GIL(hd_array_set(array_of(self), key.count, key.parts, value))) ? 0 : -1;
}
