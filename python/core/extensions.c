// The calls of array/extensions.h, of which linalg, fft, random and the functions beyond the standard are made.
#include "core.h"

FUNCTION(strided) {
    PyObject *x;
    integers shape, strides;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", read_array, &x, read_integers, &shape, read_integers, &strides))
        return NULL;
    return new_array(hd_array_strided_(array_of(x), shape.count, shape.items, strides.items), device_of(x));
}

FUNCTION(fourier) {
    PyObject *x;
    integers axes, lengths;
    int kind;
    double scale;
    if (!PyArg_ParseTuple(arguments, "iO&O&O&d", &kind, read_array, &x, read_integers, &axes, read_integers, &lengths,
                          &scale))
        return NULL;
    return new_array(
        WITHOUT_GIL(hd_array_fourier_((fourier_kind)kind, array_of(x), axes.count, axes.items, lengths.items, scale)),
        device_of(x));
}

// Gives the first matrix that failed, or -1, and a list of the results.
FUNCTION(factor) {
    PyObject *a, *b = NULL;
    int kind;
    long long width;
    factor_results made;
    if (!PyArg_ParseTuple(arguments, "iO&L|O&", &kind, read_array, &a, &width, read_array, &b) ||
        !await_queue(array_of(a)->queue) ||
        !check_status(
            WITHOUT_GIL(hd_array_factor_((factoring)kind, array_of(a), b ? array_of(b) : NULL, width, &made))))
        return NULL;
    return Py_BuildValue("LN", (long long)made.failed, new_arrays(made.results, MOST_FACTORS, device_of(a)));
}

FUNCTION(draw) {
    PyObject *device;
    int of, dtype;
    long long count;
    unsigned long long seed, stream, greatest;
    if (!PyArg_ParseTuple(arguments, "O!iiLKKK", device_type, &device, &of, &dtype, &count, &seed, &stream, &greatest))
        return NULL;
    return new_array(
        WITHOUT_GIL(hd_array_draw_(queue_of(device), (distribution)of, (hd_dtype)dtype, count, seed, stream, greatest)),
        device);
}

FUNCTION(count_bins) {
    PyObject *bins;
    long long count;
    if (!PyArg_ParseTuple(arguments, "O&L", read_array, &bins, &count)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_count_bins_(array_of(bins), count)), device_of(bins));
}

FUNCTION(sum_runs) {
    PyObject *values, *starts;
    if (!PyArg_ParseTuple(arguments, "O&O&", read_array, &values, read_array, &starts)) return NULL;
    return new_array(WITHOUT_GIL(hd_array_sum_runs_(array_of(values), array_of(starts))), device_of(values));
}

FUNCTION(search_packages) {
    OWNED_OBJECT *folder = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", PyUnicode_FSConverter, &folder)) return NULL;
    return hd_array_search_packages_(PyBytes_AsString(folder)) ? Py_NewRef(Py_None) : raise_status(hd_array_status());
}

FUNCTION(library) {
    PyObject *device;
    int use;
    if (!PyArg_ParseTuple(arguments, "O!i", device_type, &device, &use)) return NULL;
    const char *description = WITHOUT_GIL(hd_array_library_(queue_of(device), (library_use)use));
    return description ? PyUnicode_DecodeFSDefault(description) : Py_NewRef(Py_None);
}

PyMethodDef extension_functions[] = {
    LISTED(strided),  LISTED(fourier),         LISTED(factor),  LISTED(draw), LISTED(count_bins),
    LISTED(sum_runs), LISTED(search_packages), LISTED(library), {0}};
