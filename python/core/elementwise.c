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

static PyObject *apply_into(hd_operation operation, PyObject *out, PyObject *const *operands, int count) {
    if (!is_array(out))
        return PyErr_Format(PyExc_TypeError, "out is a heddle.Array, and not %R", (PyObject *)Py_TYPE(out));
    PyObject *a = operands[0], *b = operands[count - 1];
    if (!is_array(a) && !is_array(b)) return refuse_operand(a);
    OWNED_ARRAY *first = operand_of(a, b, count == 2 && may_widen(operation));
    OWNED_ARRAY *second = first && count == 2 ? operand_of(b, a, may_widen(operation)) : NULL;
    if (!first || (count == 2 && !second)) return PyErr_Occurred() ? NULL : refuse_operand(first ? b : a);
    return check_status(WITHOUT_GIL(hd_array_store_(operation, array_of(out), first, second))) ? Py_NewRef(out) : NULL;
}

// As in NumPy, `out` may also follow the operands.
static PyObject *call(hd_operation operation, const char *name, int inputs, PyObject *const *arguments,
                      Py_ssize_t count, PyObject *keywords) {
    Py_ssize_t named = keywords ? PyTuple_Size(keywords) : 0;
    if (count < inputs || count + named > inputs + 1 ||
        (named && PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, 0), "out") != 0))
        return PyErr_Format(PyExc_TypeError, "%s takes %s, and then only `out`", name,
                            inputs == 1 ? "1 operand" : "2 operands");
    if (count + named > inputs && arguments[inputs] != Py_None)
        return apply_into(operation, arguments[inputs], arguments, inputs);
    if (inputs == 1) return apply_unary(operation, arguments[0]);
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

#define DEFINE_CALL(operation, name, inputs)                                                                \
    static PyObject *call_##name(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count, \
                                 PyObject *keywords) {                                                      \
        return call(operation, #name, inputs, arguments, count, keywords);                                  \
    }
#define DEFINE_UNARY(operation, name, rules, text) DEFINE_CALL(HD_OP_##operation, name, 1)
#define DEFINE_BINARY(operation, name, rules, text) DEFINE_CALL(HD_OP_##operation, name, 2)
HD_FOR_UNARY_OPERATIONS(DEFINE_UNARY)
HD_FOR_BINARY_OPERATIONS(DEFINE_BINARY)

#define LIST_CALL(name, operands, text)                                              \
    {#name, (PyCFunction)(void (*)(void))call_##name, METH_FASTCALL | METH_KEYWORDS, \
     #name "($module, " operands ", /, out=None)\n--\n\n" text},
#define LIST_UNARY(operation, name, rules, text) LIST_CALL(name, "x", text ", for each element.")
#define LIST_BINARY(operation, name, rules, text) \
    LIST_CALL(name, "x1, x2", text ", for each pair of elements. One operand may be a scalar.")
PyMethodDef elementwise_functions[] = {{"where", where, METH_VARARGS,
                                        "where($module, condition, x1, x2, /)\n--\n\nThe element of `x1` where the "
                                        "condition holds, and of `x2` elsewhere."},
                                       HD_FOR_UNARY_OPERATIONS(LIST_UNARY) HD_FOR_BINARY_OPERATIONS(LIST_BINARY){0}};
