// Between arrays and what the host holds: nested lists, and bytes.
#include "core.h"

static void free_memory(char **memory) { PyMem_Free(*memory); }
#define OWNED_MEMORY __attribute__((cleanup(free_memory))) char

static bool is_nested(PyObject *object) {
    return PyList_Check(object) || PyTuple_Check(object) || PyRange_Check(object);
}

// The shape that the first items give.
static bool guess_shape(PyObject *values, integers *shape) {
    OWNED_OBJECT *first = Py_NewRef(values);
    for (shape->count = 0; is_nested(first);) {
        if (shape->count == HD_ARRAY_MAX_RANK)
            return PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, and these lists have more",
                                HD_ARRAY_MAX_RANK);
        Py_ssize_t length = shape->items[shape->count++] = PySequence_Size(first);
        if (length <= 0) return length == 0;
        OWNED_OBJECT *outer = first;
        first = PySequence_GetItem(outer, 0);
        if (!first) return false;
    }
    return true;
}

typedef struct {
    integers shape;
    hd_dtype dtype;
    int64_t size;
    char *next;           // NULL while the dtype is being found
    bool has_other_items; // than scalars
} walk;

static bool visit_scalar(walk *so_far, PyObject *scalar, hd_dtype own) {
    if (!so_far->next) {
        so_far->dtype = so_far->size++ ? hd_dtype_promote(so_far->dtype, own) : own;
        return true;
    }
    so_far->next += hd_dtype_bytes(so_far->dtype);
    return store_scalar(scalar, so_far->dtype, so_far->next - hd_dtype_bytes(so_far->dtype));
}

// False with no exception once there are other items.
static bool visit(walk *so_far, PyObject *values, int depth) {
    hd_dtype own = HD_BOOL;
    so_far->has_other_items = !is_nested(values) && !scalar_dtype(values, &own);
    if (so_far->has_other_items) return false;
    bool is_leaf = depth == so_far->shape.count;
    if (is_leaf && !is_nested(values)) return visit_scalar(so_far, values, own);
    if (is_leaf || !is_nested(values) || PySequence_Size(values) != so_far->shape.items[depth])
        return PyErr_Format(PyExc_ValueError,
                            "the lists are ragged at dimension %d; give those of one depth one length", depth);
    for (Py_ssize_t i = 0; i < so_far->shape.items[depth]; i++) {
        OWNED_OBJECT *item = PySequence_GetItem(values, i);
        if (!item || !visit(so_far, item, depth + 1)) return false;
    }
    return true;
}

PyObject *upload(PyObject *device, hd_space space, hd_dtype dtype, const integers *shape, const void *from) {
    hd_queue *queue = queue_of(device);
    OWNED_OBJECT *made =
        new_array(WITHOUT_GIL(hd_array_empty(queue, space, dtype, shape->count, shape->items)), device);
    if (!made) return NULL;
    // Only a plain source is read before the call returns.
    hd_array *to = array_of(made);
    hd_status status = WITHOUT_GIL(hd_copy(queue, to->data, from, (size_t)to->size * hd_dtype_bytes(dtype)));
    bool is_read = status == HD_OK && hd_pointer_space(queue, from) == HD_PLAIN;
    return (is_read || check_status(WITHOUT_GIL(hd_wait(queue)))) && check_status(status) ? Py_NewRef(made) : NULL;
}

static hd_dtype narrowed_for(PyObject *device, hd_dtype dtype) {
    if (hd_queue_device(queue_of(device))->has_double) return dtype;
    if (dtype == HD_COMPLEX128) return HD_COMPLEX64;
    return dtype == HD_FLOAT64 ? HD_FLOAT32 : dtype;
}

// Gives None for values that are not all scalars. A dtype of -1 is to be found.
static PyObject *from_values(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *values, *device;
    int dtype, space;
    if (!PyArg_ParseTuple(arguments, "OiO!i", &values, &dtype, device_type, &device, &space)) return NULL;
    walk so_far = {.dtype = HD_FLOAT64};
    if (!guess_shape(values, &so_far.shape)) return NULL;
    if (!visit(&so_far, values, 0)) return so_far.has_other_items ? Py_NewRef(Py_None) : NULL;

    so_far.dtype = dtype < 0 ? narrowed_for(device, so_far.dtype) : (hd_dtype)dtype;
    OWNED_MEMORY *memory = so_far.next = PyMem_Malloc((size_t)so_far.size * hd_dtype_bytes(so_far.dtype));
    if (!memory) return PyErr_NoMemory();
    if (!visit(&so_far, values, 0)) return so_far.has_other_items ? Py_NewRef(Py_None) : NULL;
    return upload(device, (hd_space)space, so_far.dtype, &so_far.shape, memory);
}

static PyObject *from_bytes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *data;
    Py_ssize_t bytes;
    integers shape;
    PyObject *device;
    int dtype, space;
    if (!PyArg_ParseTuple(arguments, "y#O&iO!i", &data, &bytes, read_integers, &shape, &dtype, device_type, &device,
                          &space))
        return NULL;
    size_t needed = hd_dtype_bytes((hd_dtype)dtype);
    for (int d = 0; d < shape.count; d++) needed *= (size_t)shape.items[d];
    if (needed != (size_t)bytes)
        return PyErr_Format(PyExc_ValueError, "the array is damaged: it has %zd bytes, and its shape needs %zu", bytes,
                            needed);
    return upload(device, (hd_space)space, (hd_dtype)dtype, &shape, data);
}

PyObject *array_to_bytes(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    const hd_array *x = array_of(self);
    OWNED_OBJECT *bytes = PyBytes_FromStringAndSize(NULL, x->size * (Py_ssize_t)hd_dtype_bytes(x->dtype));
    char *to = bytes ? PyBytes_AsString(bytes) : NULL;
    return to && await_queue(x->queue) && check_status(WITHOUT_GIL(hd_array_read(x, to))) ? Py_NewRef(bytes) : NULL;
}

static PyObject *nest(const hd_array *x, int depth, const char **next) {
    if (depth == x->rank) {
        *next += hd_dtype_bytes(x->dtype);
        return load_scalar(x->dtype, *next - hd_dtype_bytes(x->dtype));
    }
    OWNED_OBJECT *list = PyList_New(x->shape[depth]);
    for (Py_ssize_t i = 0; list && i < x->shape[depth]; i++) {
        PyObject *item = nest(x, depth + 1, next);
        if (!item || PyList_SetItem(list, i, item) != 0) return NULL;
    }
    return Py_XNewRef(list);
}

PyObject *array_to_list(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    OWNED_OBJECT *bytes = array_to_bytes(self, NULL);
    return bytes ? nest(array_of(self), 0, &(const char *){PyBytes_AsString(bytes)}) : NULL;
}

PyMethodDef list_functions[] = {
    {"from_values", from_values, METH_VARARGS, NULL}, {"from_bytes", from_bytes, METH_VARARGS, NULL}, {0}};
