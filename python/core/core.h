// What the files of the extension module share. As in CPython, NULL or false means that an exception is set.
#pragma once

// The build defines Py_LIMITED_API as that of 3.11, the first with the buffer protocol.
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "array/extensions.h"
#include "runtime/library.h"

#include <heddle.h>
#include <heddle/array.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DTYPE_COUNT = HD_COMPLEX128 + 1 };

// A CPU queue works inside the call, and any queue may block in one.
#define WITHOUT_GIL(call)                             \
    ({                                                \
        PyThreadState *thread_ = PyEval_SaveThread(); \
        __auto_type result_ = (call);                 \
        PyEval_RestoreThread(thread_);                \
        result_;                                      \
    })

static inline void drop_object(PyObject **object) { Py_XDECREF(*object); }
static inline void drop_array(hd_array **array) { hd_array_release(*array); }
#define OWNED_OBJECT __attribute__((cleanup(drop_object))) PyObject
#define OWNED_ARRAY __attribute__((cleanup(drop_array))) hd_array

// module.c

// What the package gives the module when it is imported.
extern PyObject *dtype_objects, *package_asarray;

// Raises the exception for a status, with Heddle's message. Gives NULL.
void *raise_status(hd_status status);

static inline bool check_status(hd_status status) {
    if (status != HD_OK) raise_status(status);
    return status == HD_OK;
}

void free_instance(PyObject *self);

// A shape or axes, from an integer or a sequence of them. It is also a converter for PyArg_ParseTuple.
typedef struct {
    int count;
    int64_t items[HD_ARRAY_MAX_RANK];
} integers;
int read_integers(PyObject *given, integers *out);

// device.c

typedef struct {
    PyObject base;
    hd_queue *queue;
} device_object;

extern PyTypeObject *device_type;
extern PyType_Spec device_spec;
extern PyMethodDef device_functions[];

static inline hd_queue *queue_of(PyObject *device) { return ((device_object *)device)->queue; }
bool is_cpu(hd_queue *queue);

// waiting.c

// Waits for the work so far, and lets signal handlers run meanwhile. Call it before a call of the library that waits.
bool await_queue(hd_queue *queue);

// array.c

typedef struct {
    PyObject base;
    hd_array *array;
    PyObject *device, *weak_references;
} array_object;

extern PyTypeObject *array_type;
extern PyType_Spec array_spec;

static inline bool is_array(PyObject *object) { return Py_TYPE(object) == array_type; }
static inline hd_array *array_of(PyObject *array) { return ((array_object *)array)->array; }
static inline PyObject *device_of(PyObject *array) { return ((array_object *)array)->device; }

// Takes the reference. NULL raises the library's last error.
PyObject *new_array(hd_array *array, PyObject *device);

// scalars.c

// The dtype that a Python or NumPy scalar has by itself. False, with no exception, for any other object.
bool scalar_dtype(PyObject *object, hd_dtype *dtype);

bool store_scalar(PyObject *scalar, hd_dtype dtype, void *to);
PyObject *load_scalar(hd_dtype dtype, const void *from);
hd_array *constant_of(PyObject *scalar, hd_dtype dtype);

// An array's own, or a scalar as a constant that suits `other`, which may be NULL. An integer that does not fit is an
// error, unless it `may_widen`. NULL with no exception for any other object.
hd_array *operand_of(PyObject *object, PyObject *other, bool may_widen);

// lists.c

extern PyMethodDef list_functions[];
PyObject *array_to_list(PyObject *self, PyObject *nothing);
PyObject *array_to_bytes(PyObject *self, PyObject *nothing);

// From packed memory of the host's.
PyObject *upload(PyObject *device, hd_space space, hd_dtype dtype, const integers *shape, const void *from);

// elementwise.c

extern PyMethodDef elementwise_functions[];
PyObject *apply_unary(hd_operation operation, PyObject *x);

// These give NotImplemented for operands of other types.
PyObject *apply_binary(hd_operation operation, PyObject *a, PyObject *b);
PyObject *apply_in_place(hd_operation operation, PyObject *a, PyObject *b);

// subscript.c

PyObject *get_subscript(PyObject *self, PyObject *given);
int set_subscript(PyObject *self, PyObject *given_key, PyObject *given_value);

// buffers.c

extern PyMethodDef buffer_functions[];
bool buffer_dtype(const Py_buffer *view, hd_dtype *dtype); // sets no exception
int export_buffer(PyObject *self, Py_buffer *view, int flags);
void end_export(PyObject *self, Py_buffer *view);

// A view of memory that lasts as long as `owner`.
PyObject *wrap_memory(hd_array layout, PyObject *device, PyObject *owner);

// functions.c

#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define LISTED(name) {#name, name, METH_VARARGS, NULL}

extern PyMethodDef array_functions[];
int read_array(PyObject *given, PyObject **out); // a converter for PyArg_ParseTuple

// A list of those that are not NULL. It takes the references.
PyObject *new_arrays(hd_array **arrays, int count, PyObject *device);

// The others have only functions for the package.
extern PyMethodDef dlpack_functions[], extension_functions[], kernel_functions[];
