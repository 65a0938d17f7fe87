// Users' kernels: their signatures, and launches with arguments that the package has checked and packed.
#include "core.h"

#include <dlfcn.h>

static PyObject *describe_kernel(const hd_kernel_record *kernel, const hd_signature *signature) {
    OWNED_OBJECT *parameters = PyList_New(0);
    for (uint32_t i = 0; parameters && i < signature->parameter_count; i++) {
        const hd_parameter *each = &signature->parameters[i];
        OWNED_OBJECT *described =
            Py_BuildValue("ssKIIII", each->name, each->type, (unsigned long long)each->fingerprint, each->offset,
                          each->size, each->result_bytes, each->pointer_count);
        if (!described || PyList_Append(parameters, described) != 0) return NULL;
    }
    if (!parameters) return NULL;
    return Py_BuildValue("NsIO", PyCapsule_New((void *)kernel, "kernel", NULL), signature->name,
                         signature->argument_bytes, parameters);
}

// The library stays loaded, since its kernels may still be queued.
static PyObject *kernels_in(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path)) return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return PyErr_Format(PyExc_OSError, "%s; build a library of kernels with heddle-cc -shared -fPIC", dlerror());
    OWNED_OBJECT *kernels = PyList_New(0);
    for (size_t number = 0; kernels; number++) {
        const hd_signature *signature;
        const hd_kernel_record *kernel = hd_library_kernel_(library, number, &signature);
        if (!kernel) break;
        OWNED_OBJECT *described = signature ? describe_kernel(kernel, signature) : raise_status(HD_ERROR_BAD_IMAGE);
        if (!described || PyList_Append(kernels, described) != 0) return NULL;
    }
    return Py_XNewRef(kernels);
}

static PyObject *fingerprint(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *layout;
    return PyArg_ParseTuple(arguments, "s", &layout) ? PyLong_FromUnsignedLongLong(hd_checksum(layout, strlen(layout)))
                                                     : NULL;
}

static hd_status launch_packed(hd_queue *queue, hd_shape shape, const hd_kernel_record *kernel, const char *packed,
                               size_t bytes) {
    hd_launch_begin_(queue, shape);
    memcpy(hd_kernel_arguments_(kernel), packed, bytes);
    hd_status status = hd_launch_end_();
    if (status != HD_OK) hd_wait(queue); // takes the error off the queue
    return status;
}

// A group of zeros stands for a plain range.
static PyObject *launch(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *device;
    Py_ssize_t size[3], group[3], local_bytes, bytes;
    const char *packed;
    if (!PyArg_ParseTuple(arguments, "OO!(nnn)(nnn)ny#", &capsule, device_type, &device, &size[0], &size[1], &size[2],
                          &group[0], &group[1], &group[2], &local_bytes, &packed, &bytes))
        return NULL;
    const hd_kernel_record *kernel = PyCapsule_GetPointer(capsule, "kernel");
    if (!kernel) return NULL;
    hd_shape shape = hd_range((size_t)size[0], (size_t)size[1], (size_t)size[2]);
    if (group[0] || group[1] || group[2])
        shape = hd_groups(shape, hd_range((size_t)group[0], (size_t)group[1], (size_t)group[2]));
    shape = hd_with_local(shape, (size_t)local_bytes);
    return check_status(WITHOUT_GIL(launch_packed(queue_of(device), shape, kernel, packed, (size_t)bytes)))
               ? Py_NewRef(Py_None)
               : NULL;
}

PyMethodDef kernel_functions[] = {{"kernels_in", kernels_in, METH_VARARGS, NULL},
                                  {"fingerprint", fingerprint, METH_VARARGS, NULL},
                                  {"launch", launch, METH_VARARGS, NULL},
                                  {0}};
