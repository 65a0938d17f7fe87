// heddle.Device: a queue on one device. Each device has a usual one, which is made when it is first named.
#include "core.h"

PyTypeObject *device_type;

bool is_cpu(hd_queue *queue) { return strcmp(hd_queue_device(queue)->backend, "cpu") == 0; }

// Takes the queue.
static PyObject *new_device(hd_queue *queue) {
    device_object *made = PyObject_New(device_object, device_type);
    if (made)
        made->queue = queue;
    else
        hd_queue_destroy(queue);
    return (PyObject *)made;
}

// CuPy and PyTorch work on a GPU's default stream. There, memory that they have dropped is never reused too early.
static hd_status create_usual_queue(hd_queue **out, const hd_device_info *device) {
    bool has_default_stream = strcmp(device->backend, "cuda") == 0 || strcmp(device->backend, "hip") == 0;
    return has_default_stream ? hd_queue_from_native(out, device->id, NULL) : hd_queue_create(out, device->id);
}

static hd_status select_device(const char *selector, const hd_device_info **out) {
    hd_queue *queue;
    hd_status status = hd_queue_create(&queue, selector);
    if (status != HD_OK) return status;
    *out = hd_queue_device(queue);
    hd_queue_destroy(queue);
    return HD_OK;
}

static PyObject *usual_device(PyTypeObject *Py_UNUSED(type), PyObject *arguments, PyObject *keywords) {
    static PyObject *by_id;
    const char *selector = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|z:Device", (char *[]){"selector", NULL}, &selector))
        return NULL;
    if (!by_id) by_id = PyDict_New();
    if (!by_id) return NULL;
    PyObject *known = selector ? PyDict_GetItemString(by_id, selector) : NULL;
    if (known) return Py_NewRef(known);

    const hd_device_info *device = NULL;
    if (!check_status(WITHOUT_GIL(select_device(selector, &device)))) return NULL;
    known = PyDict_GetItemString(by_id, device->id);
    if (known) return Py_NewRef(known);
    hd_queue *queue;
    if (!check_status(create_usual_queue(&queue, device))) return NULL;
    OWNED_OBJECT *made = new_device(queue);
    return made && PyDict_SetItemString(by_id, device->id, made) == 0 ? Py_NewRef(made) : NULL;
}

static void destroy_device(PyObject *self) {
    hd_queue_destroy(queue_of(self));
    free_instance(self);
}

static PyObject *new_queue(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    hd_queue *queue;
    return check_status(hd_queue_create(&queue, hd_queue_device_id(queue_of(self)))) ? new_device(queue) : NULL;
}

static PyObject *wait_for_device(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return await_queue(queue_of(self)) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *trim(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    if (!await_queue(queue_of(self))) return NULL;
    hd_pool_trim(queue_of(self));
    Py_RETURN_NONE;
}

static PyObject *describe_device(PyObject *self) {
    const hd_device_info *device = hd_queue_device(queue_of(self));
    return PyUnicode_FromFormat("Device('%s')", device->id);
}

#define DEFINE_GETTER(field, convert, text)                                  \
    static PyObject *get_##field(PyObject *self, void *Py_UNUSED(closure)) { \
        return convert(hd_queue_device(queue_of(self))->field);              \
    }
#define LIST_GETTER(field, convert, text) {#field, get_##field, NULL, text, NULL},
#define FOR_EACH_FIELD(X)                                                                \
    X(id, PyUnicode_FromString, "Such as 'cuda:0'.")                                     \
    X(backend, PyUnicode_FromString, "'cpu', 'cuda', 'hip' or 'opencl'.")                \
    X(name, PyUnicode_FromString, "As its maker gives it.")                              \
    X(vendor, PyUnicode_FromString, "As its maker gives it.")                            \
    X(architecture, PyUnicode_FromString, "As heddle-cc's flags spell it.")              \
    X(is_gpu, PyBool_FromLong, "False for a CPU, also where OpenCL drives it.")          \
    X(has_double, PyBool_FromLong, "Whether it has float64 and complex128.")             \
    X(compute_units, PyLong_FromSize_t, "Threads of the CPU; multiprocessors of a GPU.") \
    X(memory_bytes, PyLong_FromSize_t, "In all, used or not.")
FOR_EACH_FIELD(DEFINE_GETTER)

static PyObject *get_stream(PyObject *self, void *Py_UNUSED(closure)) {
    hd_native native;
    if (is_cpu(queue_of(self))) Py_RETURN_NONE;
    return check_status(hd_queue_native(queue_of(self), &native)) ? PyLong_FromVoidPtr(native.stream) : NULL;
}

static PyGetSetDef properties[] = {
    FOR_EACH_FIELD(LIST_GETTER){"stream", get_stream, NULL,
                                "The vendor's handle, 0 for a default stream, or None on the CPU.", NULL},
    {0}};

static PyMethodDef methods[] = {
    {"new_queue", new_queue, METH_NOARGS,
     "new_queue($self, /)\n--\n\nThe same hardware with a queue of its own. It counts as another device."},
    {"wait", wait_for_device, METH_NOARGS, "wait($self, /)\n--\n\nWaits for the queued work, and raises its error."},
    {"trim", trim, METH_NOARGS, "trim($self, /)\n--\n\nGives pooled memory back, so that other libraries can have it."},
    {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Device(selector=None)\n--\n\nThe device that a selector such as 'cpu', 'gpu' or 'cuda:1' names, with its "
     "usual queue.\n\nNone defers to HEDDLE_DEVICE, and then to the best device."},
    {Py_tp_new, usual_device},
    {Py_tp_dealloc, destroy_device},
    {Py_tp_repr, describe_device},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {0}};

PyType_Spec device_spec = {"heddle.Device", sizeof(device_object), 0, Py_TPFLAGS_DEFAULT, slots};

static PyObject *device_ids(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    size_t count = 0;
    OWNED_OBJECT *ids = check_status(WITHOUT_GIL(hd_device_count(&count))) ? PyTuple_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; ids && i < count; i++) {
        PyObject *id = PyUnicode_FromString(hd_device_at(i)->id);
        if (!id || PyTuple_SetItem(ids, (Py_ssize_t)i, id) != 0) return NULL;
    }
    return Py_XNewRef(ids);
}

static PyObject *wait_for_stream(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *device, *stream;
    hd_queue *queue;
    if (!PyArg_ParseTuple(arguments, "O!O!", device_type, &device, &PyLong_Type, &stream) ||
        !check_status(hd_queue_from_native(&queue, hd_queue_device_id(queue_of(device)), PyLong_AsVoidPtr(stream))))
        return NULL;
    OWNED_OBJECT *borrowed = new_device(queue);
    return borrowed ? wait_for_device(borrowed, NULL) : NULL;
}

static void destroy_event(PyObject *capsule) { hd_event_destroy(PyCapsule_GetPointer(capsule, "event")); }

static PyObject *record_event(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *device;
    hd_event *event;
    if (!PyArg_ParseTuple(arguments, "O!", device_type, &device)) return NULL;
    hd_queue *queue = queue_of(device);
    hd_status status = WITHOUT_GIL(hd_event_record(queue, &event));
    if (status != HD_OK) hd_wait(queue); // takes the error off the queue
    if (!check_status(status)) return NULL;
    PyObject *capsule = PyCapsule_New(event, "event", destroy_event);
    if (!capsule) hd_event_destroy(event);
    return capsule;
}

static PyObject *seconds_between(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *first, *second;
    if (!PyArg_ParseTuple(arguments, "OO", &first, &second)) return NULL;
    hd_event *start = PyCapsule_GetPointer(first, "event"), *end = PyCapsule_GetPointer(second, "event");
    double seconds = 0;
    if (!start || !end) return NULL;
    return check_status(hd_event_elapsed(start, end, &seconds)) ? PyFloat_FromDouble(seconds) : NULL;
}

PyMethodDef device_functions[] = {{"device_ids", device_ids, METH_NOARGS, NULL},
                                  {"wait_for_stream", wait_for_stream, METH_VARARGS, NULL},
                                  {"record_event", record_event, METH_VARARGS, NULL},
                                  {"seconds_between", seconds_between, METH_VARARGS, NULL},
                                  {0}};
