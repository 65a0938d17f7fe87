import operator

import array_api_strict as strict
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from twins import COMPLEX, DTYPES, FLOATS, INTEGERS, REALS, check, on_host, seeds, shapes, twins, values

import heddle as xp

NUMBERS = DTYPES[1:]
EXACT_UNARY = {
    "abs ceil floor trunc": REALS,
    "sign": INTEGERS + FLOATS,
    "bitwise_invert": ["bool", *INTEGERS],
    "conj negative positive round": NUMBERS,
    "imag real isfinite isinf isnan logical_not": DTYPES,
    "square": INTEGERS + FLOATS,
    "reciprocal signbit sqrt": FLOATS,
}
MATH = "acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh"
EXACT_BINARY = {
    "add equal not_equal logical_and logical_or logical_xor": DTYPES,
    "subtract": NUMBERS,
    "multiply less less_equal greater greater_equal maximum minimum divide": REALS,
    "bitwise_and bitwise_or bitwise_xor": ["bool", *INTEGERS],
    "bitwise_left_shift bitwise_right_shift floor_divide": INTEGERS,
    "remainder": INTEGERS + FLOATS,
    "nextafter": FLOATS,
}


def cases(table):
    return [pytest.param(name, dtypes, id=name) for names, dtypes in table.items() for name in names.split()]


@pytest.mark.parametrize(("name", "dtypes"), cases(EXACT_UNARY))
def test_exact_functions_of_one(name, dtypes):
    for dtype in dtypes:
        a, x = twins(np.random.default_rng(1), (7, 37), dtype)
        check(getattr(xp, name)(x), getattr(np, name)(a))


@pytest.mark.parametrize(("name", "dtypes"), cases(EXACT_BINARY))
def test_exact_functions_of_two_with_each_kind_of_operand(name, dtypes):
    random, ours, theirs = np.random.default_rng(2), getattr(xp, name), getattr(np, name)
    for dtype in dtypes:
        (a, x), (b, y) = twins(random, (9, 37), dtype), twins(random, (9, 37), dtype)
        check(ours(x, y), theirs(a, b))
        check(ours(x, y[:, :1]), theirs(a, b[:, :1]))
        check(ours(x[:, :1], y), theirs(a[:, :1], b))
        for scalar in b[0, :4].tolist():
            check(ours(x, scalar), theirs(a, scalar))
            check(ours(scalar, x), theirs(scalar, a))


@pytest.mark.parametrize("name", [*MATH.split(), "sqrt", "abs", "sign", "reciprocal", "square"])
@pytest.mark.parametrize("dtype", FLOATS + COMPLEX)
def test_math(name, dtype):
    a, x = twins(np.random.default_rng(3), (300,), dtype, special=dtype in FLOATS)
    if name == "reciprocal":
        a, x = a + 100, x + 100
    wanted = getattr(np, name)(a.astype(np.clongdouble if dtype in COMPLEX else np.longdouble))
    check(
        getattr(xp, name)(x), wanted.astype(a.real.dtype if name == "abs" else dtype), ulps=4 if dtype in COMPLEX else 1
    )


@pytest.mark.parametrize("name", ["atan2", "hypot", "pow", "logaddexp", "copysign", "floor_divide"])
@pytest.mark.parametrize("dtype", FLOATS)
def test_math_of_two(name, dtype):
    random = np.random.default_rng(4)
    (a, x), (b, y) = (twins(random, (500,), dtype, special=name != "floor_divide") for _ in range(2))
    if name == "floor_divide":
        return check(x // y, a // b)
    wanted = getattr(np, name)(a.astype(np.longdouble), b.astype(np.longdouble)).astype(dtype)
    return check(getattr(xp, name)(x, y), wanted, ulps=1, scale=np.abs(wanted) + 2 * (name == "logaddexp"))


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_arithmetic(dtype):
    random = np.random.default_rng(5)
    (a, x), (b, y) = (twins(random, (300,), dtype, special=False) for _ in range(2))
    check(x * y, a * b, ulps=3)
    check(x / (y + 50), a / (b + 50), ulps=5)
    check((x + 50) ** (y / 8), ((a + 50).astype(np.clongdouble) ** (b / 8)).astype(dtype), ulps=4)
    assert (xp.asarray([1j, 2j], dtype=dtype) ** xp.asarray([2, 3], dtype=dtype)).tolist() == [-1, -8j]
    tiny = xp.asarray(1e-20 + 1e-20j, dtype=dtype)
    check(xp.expm1(tiny), on_host(tiny), ulps=1)
    check(xp.log1p(tiny), on_host(tiny), ulps=1)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_powers_wrap(dtype):
    random = np.random.default_rng(6)
    (a, x), b = twins(random, (200,), dtype), random.integers(0, 100, 200).astype(dtype)
    check(x ** xp.asarray(b), a**b)
    check(x**2, a**2)


def test_clipping_keeps_the_dtype_where_that_loses_nothing():
    x = xp.arange(5, dtype=xp.int8)
    check(xp.clip(x, xp.asarray(1), 1000), np.array([1, 1, 2, 3, 4], "int8"))
    check(xp.clip(x, 0.5, 2.5), np.clip(np.arange(5), 0.5, 2.5))


def test_a_store_into_a_part_reaches_the_array():
    x, z = xp.zeros(2), xp.zeros(2, dtype=complex)
    x.real[0] = z.real[0] = z.imag[1] = 1
    assert (x.tolist(), z.tolist()) == ([1, 0], [1, 1j])


def test_negative_integer_exponents():
    with pytest.raises(ValueError, match="negative integer powers"):
        xp.arange(3) ** -1
    assert (xp.asarray([2, 1, -1, -1, 0]) ** xp.asarray([-1, -3, -3, -2, -1])).tolist() == [0, 1, -1, 1, 0]


def test_tanh_of_a_complex_infinity_is_the_standards():
    assert str(xp.tanh(xp.asarray([complex(xp.inf, 2), complex(-xp.inf, -2)])).tolist()) == "[(1+0j), (-1-0j)]"


def test_floor_division_of_infinities_is_the_standards():
    got = xp.asarray([xp.inf, 1.0, -1.0, 1.0]) // xp.asarray([2.0, -xp.inf, xp.inf, 0.1])
    assert str(got.tolist()) == "[inf, -0.0, -0.0, 9.0]"


@given(seeds, mutually_broadcastable_shapes(num_shapes=3, max_dims=6, min_side=0, max_side=4), st.data())
def test_any_layouts_shapes_and_dtypes(random, broadcast, data):
    (a, x), (b, y), (c, z) = (twins(random, s, data.draw(st.sampled_from(DTYPES))) for s in broadcast.input_shapes)
    check(x + y, a + b)
    check(x == y, a == b)
    check(xp.where(z, x, y), np.where(c, a, b))
    check(xp.where(z, 1, y), np.where(c, 1, b))
    check(xp.where(z, 1, 2.5), np.where(c, 1, 2.5))


def test_many_dimensions_that_do_not_merge():
    random = np.random.default_rng(7)
    (a, x), (b, y) = twins(random, (2, 1) * 5, "int32"), twins(random, (1, 2) * 5, "int32")
    check(x - y, a - b)
    check((x - y).T.copy(), (a - b).T)


@pytest.mark.parametrize("source", DTYPES)
def test_conversions_and_promotions(source):
    a, x = twins(np.random.default_rng(8), (5, 41), source)
    for target in DTYPES:
        assert xp.result_type(x, target).name == np.result_type(a, target).name
        assert xp.can_cast(source, target) == np.can_cast(source, target)
        if source in COMPLEX and target not in [*COMPLEX, "bool"]:
            with pytest.raises(TypeError, match="imaginary"):
                x.astype(target)
        elif source in FLOATS and target in INTEGERS:
            check(abs(xp.where(abs(x) < 100, x, 0)).astype(target), abs(np.where(abs(a) < 100, a, 0)).astype(target))
        else:
            check(x.astype(target), a.astype(target))


def test_a_float_that_fits_no_integer_converts_alike_on_every_device():
    x = xp.asarray([xp.nan, xp.inf, -1e30, -1.5, 300.0])
    assert x.astype(xp.int32).tolist() == [-(2**31)] * 3 + [-1, 300]
    assert x.astype(xp.uint8).tolist() == [0, 0, 0, 255, 44]
    assert xp.asarray([2.0**63 + 2048]).astype(xp.uint64).tolist() == [2**63 + 2048]


@pytest.mark.parametrize("dtype", DTYPES)
def test_scalars_promote_as_in_numpy(dtype):
    a, x = twins(np.random.default_rng(9), (20,), dtype)
    for scalar in (True, 3, 0.1, 2 + 0.1j, np.float32(0.1), np.int16(-3), np.True_):
        check(x + scalar, a + scalar)
        check(scalar + x, scalar + a)
        assert xp.result_type(x, scalar).name == np.result_type(a, scalar).name


def test_integers_compare_exactly_whatever_their_dtypes():
    signed, unsigned = (
        np.array([[-1], [2**63 - 1], [-(2**63)], [5]]),
        np.array([2**64 - 1, 2**63, 2**63 - 1, 5], "uint64"),
    )
    for compare in (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge):
        check(compare(xp.asarray(signed), xp.asarray(unsigned)), compare(signed, unsigned))
        check(compare(xp.asarray(unsigned), xp.asarray(signed)), compare(unsigned, signed))
        for a in (signed, unsigned, signed.astype("int8")):
            for scalar in (-1, 1000, 2**63, 2**64, -(2**63) - 1, 10**400, -(10**400)):
                check(compare(xp.asarray(a), scalar), compare(a, scalar))


@given(seeds, shapes(), st.sampled_from(DTYPES), st.sampled_from(DTYPES))
def test_in_place(random, shape, first, second):
    (a, x), (b, y) = twins(random, shape, first), twins(random, shape[random.integers(0, 2) :], second)
    if np.can_cast(np.result_type(a, b), a.dtype, "same_kind"):
        a += b
        x += y
    else:
        with pytest.raises(TypeError, match="in place"):
            x += y
    check(x, a)


@pytest.mark.parametrize(
    "statement",
    [
        "x[1:] += x[:-1]",
        "x[:-1] -= x[1:]",
        "x += x.T",
        "x -= x[::-1, ::-1]",
        "x *= x",
        "x -= x[3]",
        "x -= x[:, 2:3]",
        "x -= x[0, 0, ...]",
        "x[:] = x.T",
        "x[1:] = x[:-1]",
        "x[:, ::2] = x[:, 1::2]",
        "x[list(range(299, -1, -1))] = x",
        "x[1:][x[:-1] > 0] = 0",
        "x @= x",
    ],
)
def test_operands_that_overlap(statement):
    a = values(np.random.default_rng(10), (300, 300), "int32", special=False)
    x = xp.asarray(a, copy=True)
    exec(statement, {"x": x})
    exec(statement, {"x": a})
    check(x, a)


@pytest.mark.parametrize("name", [name for names in (*EXACT_UNARY, MATH, *EXACT_BINARY) for name in names.split()])
def test_results_have_the_dtypes_of_the_strict_implementation(name):
    is_binary, compared = any(name in names.split() for names in EXACT_BINARY), 0
    for dtypes in [(a, b) for a in DTYPES for b in DTYPES] if is_binary else [(a,) for a in DTYPES]:
        try:
            wanted = getattr(strict, name)(*(strict.ones(2, dtype=getattr(strict, each)) for each in dtypes))
        except TypeError:
            continue
        assert (
            getattr(strict, getattr(xp, name)(*(xp.ones(2, dtype=each) for each in dtypes)).dtype.name) == wanted.dtype
        )
        compared += 1
    assert compared
