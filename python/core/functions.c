// The calls of <heddle/array.h> that the package's functions are made of. Dtypes, spaces and the like come as numbers.
#include "core.h"

int read_array(PyObject *given, PyObject **out) {
    *out = given;
    if (!is_array(given))
        PyErr_Format(PyExc_TypeError, "expected a heddle.Array, and not %R; convert it with heddle.asarray",
                     (PyObject *)Py_TYPE(given));
    return is_array(given);
}

PyObject *new_arrays(hd_array **arrays, int count, PyObject *device) {
    OWNED_OBJECT *list = PyList_New(0);
    bool went_well = list;
    for (int i = 0; i < count; i++) {
        OWNED_OBJECT *each = arrays[i] ? new_array(arrays[i], device) : NULL;
        went_well = went_well && (!arrays[i] || (each && PyList_Append(list, each) == 0));
    }
    return went_well ? Py_NewRef(list) : NULL;
}

FUNCTION(promote) {
    int a, b;
    return PyArg_ParseTuple(arguments, "ii", &a, &b) ? PyLong_FromLong(hd_dtype_promote((hd_dtype)a, (hd_dtype)b))
                                                     : NULL;
}

FUNCTION(empty) {
    integers shape;
    PyObject *device;
    int dtype, space;
    if (!PyArg_ParseTuple(arguments, "O&iO!i", read_integers, &shape, &dtype, device_type, &device, &space))
        return NULL;
    return new_array(
        WITHOUT_GIL(hd_array_empty(queue_of(device), (hd_space)space, (hd_dtype)dtype, shape.count, shape.items)),
        device);
}

FUNCTION(ramp) {
    PyObject *first, *distance, *device;
    long long count;
    int dtype;
    if (!PyArg_ParseTuple(arguments, "OOLiO!", &first, &distance, &count, &dtype, device_type, &device)) return NULL;
    OWNED_ARRAY *start = constant_of(first, (hd_dtype)dtype);
    OWNED_ARRAY *step = start ? constant_of(distance, (hd_dtype)dtype) : NULL;
    return step ? new_array(WITHOUT_GIL(hd_array_ramp(queue_of(device), HD_DEVICE, start, step, count)), device) : NULL;
}

FUNCTION(convert) {
    PyObject *x;
    int dtype;
    if (!PyArg_ParseTuple(arguments, "O&i", read_array, &x, &dtype)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_convert(array_of(x), (hd_dtype)dtype)), device_of(x));
}

FUNCTION(copy_to) {
    PyObject *x, *device;
    int space;
    if (!PyArg_ParseTuple(arguments, "O&O!i", read_array, &x, device_type, &device, &space)) return NULL;
    if (device != device_of(x) && (!await_queue(array_of(x)->queue) || !await_queue(queue_of(device)))) return NULL;
    return new_array(WITHOUT_GIL(hd_array_copy_to(array_of(x), queue_of(device), (hd_space)space)), device);
}

FUNCTION(reshape) {
    PyObject *x;
    integers shape;
    int copying;
    if (!PyArg_ParseTuple(arguments, "O&O&i", read_array, &x, read_integers, &shape, &copying)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_reshape(array_of(x), shape.count, shape.items, (hd_copying)copying)),
                     device_of(x));
}

static PyObject *view_by(hd_array *(*view)(const hd_array *, int, const int64_t *), PyObject *arguments) {
    PyObject *x;
    integers numbers;
    if (!PyArg_ParseTuple(arguments, "O&O&", read_array, &x, read_integers, &numbers)) return NULL;
    return new_array(view(array_of(x), numbers.count, numbers.items), device_of(x));
}

FUNCTION(permute) { return view_by(hd_array_permute, arguments); }
FUNCTION(broadcast) { return view_by(hd_array_broadcast, arguments); }

FUNCTION(reduce) {
    PyObject *x, *given;
    integers axes = {0};
    int statistic, keeps_axes;
    if (!PyArg_ParseTuple(arguments, "iO&Op", &statistic, read_array, &x, &given, &keeps_axes)) return NULL;
    if (given != Py_None && !read_integers(given, &axes)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_reduce((hd_statistic)statistic, array_of(x), axes.count,
                                                 given == Py_None ? NULL : axes.items, keeps_axes)),
                     device_of(x));
}

FUNCTION(accumulate) {
    PyObject *x;
    int statistic;
    long long axis;
    if (!PyArg_ParseTuple(arguments, "iO&L", &statistic, read_array, &x, &axis)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_accumulate((hd_statistic)statistic, array_of(x), axis)), device_of(x));
}

FUNCTION(sort) {
    PyObject *x;
    long long axis;
    int is_descending, gives_order;
    if (!PyArg_ParseTuple(arguments, "O&Lpp", read_array, &x, &axis, &is_descending, &gives_order)) return NULL;
    return new_array(WITHOUT_GIL((gives_order ? hd_array_argsort : hd_array_sort)(array_of(x), axis, is_descending)),
                     device_of(x));
}

// An array, or a scalar that is compared with `other`.
static hd_array *compared_operand(PyObject *given, PyObject *other) {
    hd_array *operand = operand_of(given, other, true);
    if (!operand && !PyErr_Occurred()) read_array(given, &given);
    return operand;
}

FUNCTION(search) {
    PyObject *sorted, *given;
    int counts_equal;
    if (!PyArg_ParseTuple(arguments, "O&Op", read_array, &sorted, &given, &counts_equal)) return NULL;
    OWNED_ARRAY *values = compared_operand(given, sorted);
    return values ? new_array(WITHOUT_GIL(hd_array_search(array_of(sorted), values, counts_equal)), device_of(sorted))
                  : NULL;
}

FUNCTION(isin) {
    PyObject *a, *b, *placed;
    if (!PyArg_ParseTuple(arguments, "OO", &a, &b) || !read_array(is_array(b) ? b : a, &placed)) return NULL;
    OWNED_ARRAY *x = compared_operand(a, b);
    OWNED_ARRAY *set = x ? compared_operand(b, a) : NULL;
    return set ? new_array(WITHOUT_GIL(hd_array_isin(x, set)), device_of(placed)) : NULL;
}

FUNCTION(nonzero) {
    PyObject *x;
    if (!PyArg_ParseTuple(arguments, "O&", read_array, &x) || !await_queue(array_of(x)->queue)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_nonzero(array_of(x))), device_of(x));
}

// Gives the values, and then each of the others that is wanted.
FUNCTION(unique) {
    PyObject *x;
    int wants[3];
    if (!PyArg_ParseTuple(arguments, "O&ppp", read_array, &x, &wants[0], &wants[1], &wants[2]) ||
        !await_queue(array_of(x)->queue))
        return NULL;
    hd_array *results[4] = {0};
    results[0] = WITHOUT_GIL(hd_array_unique(array_of(x), wants[0] ? &results[1] : NULL, wants[1] ? &results[2] : NULL,
                                             wants[2] ? &results[3] : NULL));
    return results[0] ? new_arrays(results, 4, device_of(x)) : raise_status(hd_array_status());
}

PyMethodDef array_functions[] = {LISTED(promote), LISTED(empty),      LISTED(ramp),    LISTED(convert),
                                 LISTED(copy_to), LISTED(reshape),    LISTED(permute), LISTED(broadcast),
                                 LISTED(reduce),  LISTED(accumulate), LISTED(sort),    LISTED(search),
                                 LISTED(isin),    LISTED(nonzero),    LISTED(unique),  {0}};
