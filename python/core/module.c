// The module heddle._core, its errors, and what it reads from any argument.
#include "core.h"

PyObject *dtype_objects, *package_asarray;
static PyObject *axis_error;

static PyObject *exception_for(hd_status status) {
    switch (status) {
    case HD_ERROR_ARGUMENT:
    case HD_ERROR_NO_DEVICE: return PyExc_ValueError;
    case HD_ERROR_MEMORY: return PyExc_MemoryError;
    case HD_ERROR_ASSERTION: return PyExc_AssertionError;
    case HD_ERROR_DTYPE: return PyExc_TypeError;
    case HD_ERROR_INDEX: return PyExc_IndexError;
    case HD_ERROR_AXIS: return axis_error;
    default: return PyExc_RuntimeError;
    }
}

void *raise_status(hd_status status) { return PyErr_Format(exception_for(status), "%s", hd_last_error()); }

void free_instance(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static bool read_integer(PyObject *given, int64_t *out) {
    *out = PyNumber_AsSsize_t(given, PyExc_ValueError);
    return *out != -1 || !PyErr_Occurred();
}

int read_integers(PyObject *given, integers *out) {
    out->count = 1;
    if (is_array(given) ? !array_of(given)->rank : !PySequence_Check(given)) return read_integer(given, out->items);
    OWNED_OBJECT *items = PySequence_Tuple(given);
    if (!items) return false;
    if (PyTuple_Size(items) > HD_ARRAY_MAX_RANK) {
        PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, and not %zd", HD_ARRAY_MAX_RANK,
                     PyTuple_Size(items));
        return false;
    }
    for (out->count = 0; out->count < PyTuple_Size(items); out->count++)
        if (!read_integer(PyTuple_GetItem(items, out->count), &out->items[out->count])) return false;
    return true;
}

static PyObject *link_package(PyObject *Py_UNUSED(module), PyObject *arguments) {
    if (!PyArg_ParseTuple(arguments, "O!O", &PyTuple_Type, &dtype_objects, &package_asarray)) return NULL;
    Py_INCREF(dtype_objects);
    Py_INCREF(package_asarray);
    Py_RETURN_NONE;
}

static PyMethodDef own_functions[] = {{"link_package", link_package, METH_VARARGS, NULL}, {0}};

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && PyModule_AddType(module, *type) == 0;
}

static bool fill_module(PyObject *module) {
    PyMethodDef *lists[] = {own_functions,       array_functions,  buffer_functions,
                            device_functions,    dlpack_functions, elementwise_functions,
                            extension_functions, kernel_functions, list_functions};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        if (PyModule_AddFunctions(module, lists[i]) != 0) return false;
    OWNED_OBJECT *bases = PyTuple_Pack(2, PyExc_ValueError, PyExc_IndexError);
    axis_error =
        bases ? PyErr_NewExceptionWithDoc("heddle.AxisError", "An array has no such axis.", bases, NULL) : NULL;
    return PyModule_AddObjectRef(module, "AxisError", axis_error) == 0 &&
           PyModule_AddIntConstant(module, "MAX_RANK", HD_ARRAY_MAX_RANK) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", HEDDLE_VERSION) == 0 &&
           add_type(module, &device_spec, &device_type) && add_type(module, &array_spec, &array_type);
}

PyMODINIT_FUNC PyInit__core(void) { // NOLINT(bugprone-reserved-identifier): CPython looks for this name
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "heddle._core", .m_size = -1};
    OWNED_OBJECT *module = PyModule_Create(&definition);
    return module && fill_module(module) ? Py_NewRef(module) : NULL;
}
