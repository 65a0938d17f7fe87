// The buffer protocol, both ways, and views of other libraries' memory.
#include "core.h"

static const char *const formats[DTYPE_COUNT] = {"?", "b", "h", "i", "l", "B", "H", "I", "L", "f", "d", "Zf", "Zd"};

static bool is_integer_code(const char *format, const char *codes) {
    return *format && !format[1] && strchr(codes, *format);
}

// The size of an integer's code depends on the prefix, so that is taken from the buffer.
bool buffer_dtype(const Py_buffer *view, hd_dtype *dtype) {
    const char *format = view->format ? view->format + strspn(view->format, "@=<") : "B";
    for (int each = 0; each < DTYPE_COUNT; each++) {
        const char *own = formats[each];
        *dtype = (hd_dtype)each;
        if (hd_dtype_bytes(*dtype) == (size_t)view->itemsize &&
            (strcmp(format, own) == 0 || (is_integer_code(format, "bhilqn") && is_integer_code(own, "bhil")) ||
             (is_integer_code(format, "BHILQN") && is_integer_code(own, "BHIL"))))
            return true;
    }
    return false;
}

static void drop_owner(void *owner) {
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)owner);
    PyGILState_Release(state);
}

PyObject *wrap_memory(hd_array layout, PyObject *device, PyObject *owner) {
    layout.queue = queue_of(device);
    layout.space = hd_pointer_space(layout.queue, layout.data);
    hd_array *made = hd_array_wrap(&layout, drop_owner, owner);
    if (made) Py_INCREF(owner);
    return new_array(made, device);
}

// False, with no exception, if an element would not be aligned.
static bool count_in_elements(const void *data, int rank, const int64_t *byte_strides, hd_dtype dtype,
                              int64_t *strides) {
    int64_t bytes = (int64_t)hd_dtype_bytes(dtype);
    for (int d = 0; d < rank; d++) {
        if (byte_strides[d] % bytes) return false;
        strides[d] = byte_strides[d] / bytes;
    }
    return (uintptr_t)data % (bytes < 8 ? (size_t)bytes : 8) == 0;
}

static PyObject *copy_buffer(Py_buffer *view, hd_dtype dtype, PyObject *device, hd_space space) {
    integers shape = {.count = view->ndim};
    for (int d = 0; d < view->ndim; d++) shape.items[d] = view->shape[d];
    if (PyBuffer_IsContiguous(view, 'C')) return upload(device, space, dtype, &shape, view->buf);
    OWNED_OBJECT *packed = PyBytes_FromStringAndSize(NULL, view->len);
    if (!packed || PyBuffer_ToContiguous(PyBytes_AsString(packed), view, view->len, 'C') != 0) return NULL;
    return upload(device, space, dtype, &shape, PyBytes_AsString(packed));
}

// Gives None where it may not copy, and cannot share.
static PyObject *take_buffer(Py_buffer *view, PyObject *owner, PyObject *device, hd_space space, PyObject *copy) {
    hd_dtype dtype;
    if (!buffer_dtype(view, &dtype))
        return PyErr_Format(
            PyExc_TypeError,
            "a buffer of format '%s' has none of Heddle's dtypes in this machine's byte order; convert it first",
            view->format);
    if (view->ndim > HD_ARRAY_MAX_RANK)
        return PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, and not %d", HD_ARRAY_MAX_RANK,
                            view->ndim);
    int64_t strides[HD_ARRAY_MAX_RANK];
    bool is_scalar = !view->ndim && view->readonly; // as NumPy's are. An array of one should be writable
    if ((copy == Py_False || (copy != Py_True && !is_scalar)) && space == HD_DEVICE && is_cpu(queue_of(device)) &&
        count_in_elements(view->buf, view->ndim, view->strides, dtype, strides))
        return wrap_memory((hd_array){view->buf, .dtype = dtype, .is_read_only = view->readonly, .rank = view->ndim,
                                      .shape = view->shape, .strides = strides},
                           device, owner);
    return copy == Py_False ? Py_NewRef(Py_None) : copy_buffer(view, dtype, device, space);
}

// A memoryview of our own keeps the export for as long as the array needs it.
static PyObject *from_buffer(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *exporter, *device, *copy;
    int space;
    if (!PyArg_ParseTuple(arguments, "OO!iO", &exporter, device_type, &device, &space, &copy)) return NULL;
    OWNED_OBJECT *owner = PyMemoryView_FromObject(exporter);
    Py_buffer view;
    if (!owner || PyObject_GetBuffer(owner, &view, PyBUF_RECORDS_RO) != 0) return NULL;
    PyObject *array = take_buffer(&view, owner, device, (hd_space)space, copy);
    PyBuffer_Release(&view);
    return array;
}

static PyObject *has_buffer(PyObject *Py_UNUSED(module), PyObject *object) {
    return PyBool_FromLong(PyObject_CheckBuffer(object));
}

static PyObject *from_address(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *owner, *address, *given_strides, *device;
    integers shape, strides;
    int dtype, is_read_only;
    if (!PyArg_ParseTuple(arguments, "OO!piO&OO!", &owner, &PyLong_Type, &address, &is_read_only, &dtype, read_integers,
                          &shape, &given_strides, device_type, &device))
        return NULL;
    hd_array layout = {PyLong_AsVoidPtr(address), .dtype = (hd_dtype)dtype, .is_read_only = is_read_only,
                       .rank = shape.count, .shape = shape.items};
    if (PyErr_Occurred()) return NULL;
    if (given_strides == Py_None) return wrap_memory(layout, device, owner);
    if (!read_integers(given_strides, &strides)) return NULL;
    if (strides.count != shape.count ||
        !count_in_elements(layout.data, shape.count, strides.items, layout.dtype, strides.items))
        return PyErr_Format(PyExc_ValueError,
                            "the strides %R do not step by whole elements in each dimension; pass a copy",
                            given_strides);
    layout.strides = strides.items;
    return wrap_memory(layout, device, owner);
}

static PyObject *reaches(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *device;
    unsigned long long address;
    if (!PyArg_ParseTuple(arguments, "O!K", device_type, &device, &address)) return NULL;
    return PyBool_FromLong(hd_library_reaches_(queue_of(device), (void *)address)); // NOLINT(performance-no-int-to-ptr)
}

static bool suits_request(Py_buffer *view, int flags) {
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES || (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS)
        return PyBuffer_IsContiguous(view, 'C');
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS) return PyBuffer_IsContiguous(view, 'F');
    return (flags & PyBUF_ANY_CONTIGUOUS) != PyBUF_ANY_CONTIGUOUS || PyBuffer_IsContiguous(view, 'A');
}

static int refuse_export(const char *reason) {
    PyErr_SetString(PyExc_BufferError, reason);
    return -1;
}

int export_buffer(PyObject *self, Py_buffer *view, int flags) {
    const hd_array *x = array_of(self);
    view->obj = NULL;
    if (x->space == HD_DEVICE && !is_cpu(x->queue))
        return refuse_export("the host cannot reach device memory; copy it with to_device('cpu')");
    if (x->is_read_only && flags & PyBUF_WRITABLE) return refuse_export("the array is read-only; pass a copy");
    if (!await_queue(x->queue)) return -1;
    Py_ssize_t bytes = (Py_ssize_t)hd_dtype_bytes(x->dtype), *strides = PyMem_Calloc((size_t)x->rank, sizeof *strides);
    if (!strides) return PyErr_NoMemory(), -1;
    for (int d = 0; d < x->rank; d++) strides[d] = x->strides[d] * bytes;
    *view = (Py_buffer){x->data,
                        NULL,
                        x->size * bytes,
                        bytes,
                        x->is_read_only,
                        x->rank,
                        flags & PyBUF_FORMAT ? (char *)formats[x->dtype] : NULL,
                        (Py_ssize_t *)x->shape,
                        strides,
                        NULL,
                        strides};
    if (!suits_request(view, flags)) {
        PyMem_Free(strides);
        return refuse_export("the array is not contiguous in the order that was asked for; pass a copy");
    }
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES) view->strides = NULL;
    if (!(flags & PyBUF_ND)) view->shape = NULL, view->ndim = 1;
    view->obj = Py_NewRef(self);
    return 0;
}

void end_export(PyObject *Py_UNUSED(self), Py_buffer *view) { PyMem_Free(view->internal); }

PyMethodDef buffer_functions[] = {{"from_buffer", from_buffer, METH_VARARGS, NULL},
                                  {"has_buffer", has_buffer, METH_O, NULL},
                                  {"from_address", from_address, METH_VARARGS, NULL},
                                  {"reaches", reaches, METH_VARARGS, NULL},
                                  {0}};
