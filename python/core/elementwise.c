// The elementwise functions, which the package exports as they are.
#include "core.h"

#include "array/operations.h"

#define LIST_RULES(operation, name, rules, text) [HD_OP_##operation] = (rules),
static const unsigned rules[] = {HD_FOR_BINARY_OPERATIONS(LIST_RULES)};

static PyObject *refuse_operand(PyObject *given) {
    return PyErr_Format(PyExc_TypeError, "expected a heddle.Array, and not %R; convert it with heddle.asarray",
                        (PyObject *)Py_TYPE(given));
}

// Python would next try NumPy's operator, or for `==` compare identities. Neither is what was meant.
static PyObject *decline(PyObject *other) {
    if (PyErr_Occurred()) return NULL;
    if (PyList_Check(other) || PyTuple_Check(other) || PyObject_HasAttrString(other, "__dlpack__"))
        return refuse_operand(other);
    Py_RETURN_NOTIMPLEMENTED;
}

PyObject *apply_unary(hd_operation operation, PyObject *x) {
    if (!is_array(x)) return refuse_operand(x);
    return new_array(WITHOUT_GIL(hd_array_unary(operation, array_of(x))), device_of(x));
}

static bool may_widen(hd_operation operation) { return rules[operation] & (GIVES_BOOLS | TAKES_FLOATS | TAKES_BOOLS); }

PyObject *apply_binary(hd_operation operation, PyObject *a, PyObject *b) {
    if (!is_array(a) && !is_array(b)) Py_RETURN_NOTIMPLEMENTED;
    OWNED_ARRAY *first = operand_of(a, b, may_widen(operation));
    OWNED_ARRAY *second = first ? operand_of(b, a, may_widen(operation)) : NULL;
    if (!second) return decline(first ? b : a);
    return new_array(WITHOUT_GIL(hd_array_binary(operation, first, second)), device_of(is_array(a) ? a : b));
}

PyObject *apply_in_place(hd_operation operation, PyObject *a, PyObject *b) {
    OWNED_ARRAY *second = operand_of(b, a, may_widen(operation));
    if (!second) return decline(b);
    return check_status(WITHOUT_GIL(hd_array_update(operation, array_of(a), second))) ? Py_NewRef(a) : NULL;
}

static PyObject *call_binary(hd_operation operation, const char *name, PyObject *const *arguments, Py_ssize_t count) {
    if (count != 2) return PyErr_Format(PyExc_TypeError, "%s takes 2 arguments, and not %zd", name, count);
    PyObject *result = apply_binary(operation, arguments[0], arguments[1]);
    if (result != Py_NotImplemented) return result;
    Py_DECREF(result);
    return refuse_operand(arguments[is_array(arguments[0])]);
}

static PyObject *where(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *condition, *a, *b;
    if (!PyArg_ParseTuple(arguments, "O!OO:where", array_type, &condition, &a, &b)) return NULL;
    OWNED_ARRAY *first = operand_of(a, b, false);
    OWNED_ARRAY *second = first ? operand_of(b, a, false) : NULL;
    if (!second) return PyErr_Occurred() ? NULL : refuse_operand(first ? b : a);
    return new_array(WITHOUT_GIL(hd_array_where(array_of(condition), first, second)), device_of(condition));
}

#define DEFINE_UNARY(operation, name, rules, text) \
    static PyObject *call_##name(PyObject *Py_UNUSED(module), PyObject *x) { return apply_unary(HD_OP_##operation, x); }
#define DEFINE_BINARY(operation, name, rules, text)                                                           \
    static PyObject *call_##name(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) { \
        return call_binary(HD_OP_##operation, #name, arguments, count);                                       \
    }
HD_FOR_UNARY_OPERATIONS(DEFINE_UNARY)
HD_FOR_BINARY_OPERATIONS(DEFINE_BINARY)

#define LIST_UNARY(operation, name, rules, text) \
    {#name, call_##name, METH_O, #name "($module, x, /)\n--\n\n" text ", for each element."},
#define LIST_BINARY(operation, name, rules, text)                    \
    {#name, (PyCFunction)(void (*)(void))call_##name, METH_FASTCALL, \
     #name "($module, x1, x2, /)\n--\n\n" text ", for each pair of elements. One operand may be a scalar."},
PyMethodDef elementwise_functions[] = {{"where", where, METH_VARARGS,
                                        "where($module, condition, x1, x2, /)\n--\n\nThe element of `x1` where the "
                                        "condition holds, and of `x2` elsewhere."},
                                       HD_FOR_UNARY_OPERATIONS(LIST_UNARY) HD_FOR_BINARY_OPERATIONS(LIST_BINARY){0}};
