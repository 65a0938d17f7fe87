import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import DTYPES, REALS, check, seeds, shapes, twins

import heddle as xp

# Several chunks and levels, along each kind of axis.
LARGE = [(70001,), (3, 40000), (40000, 3), (700, 1100), (5, 3000, 7), (33, 9, 65, 5)]


def some_axes(random, rank):
    if random.random() < 0.2:
        return None
    return tuple(int(d - rank * random.integers(2)) for d in random.permutation(rank)[: random.integers(rank + 1)])


def wide(a):
    return a.astype(np.clongdouble if a.dtype.kind == "c" else np.longdouble)


def check_sums(a, x, **options):
    """Against longer floats, within a few roundings of the terms' sizes."""
    if a.dtype.kind not in "fc":
        check(xp.sum(x, **options), np.sum(a, **options))
        return
    wanted, sizes = np.sum(wide(a), **options).astype(a.dtype), np.sum(abs(a), **options)
    check(xp.sum(x, **options), wanted, ulps=4, scale=sizes)


@pytest.mark.parametrize("dtype", DTYPES)
@given(seeds, shapes(most_rank=5), st.booleans())
def test_reductions_over_any_axes(dtype, random, shape, keepdims):
    a, x = twins(random, shape, dtype, special="complex" not in dtype)
    options = {"axis": some_axes(random, len(shape)), "keepdims": keepdims}
    check_sums(a, x, **options)
    for name in (
        "all",
        "any",
        "count_nonzero",
        *(("min", "max") if dtype in REALS else ()),
        *(("prod",) if "int" in dtype else ()),
    ):
        try:
            wanted = getattr(np, name)(a, **options)
        except ValueError:
            with pytest.raises(ValueError, match="of no elements"):
                getattr(xp, name)(x, **options)
        else:
            check(getattr(xp, name)(x, **options), wanted)


@given(seeds, shapes(most_rank=5, least_extent=2), st.sampled_from(DTYPES))
def test_means_and_variances(random, shape, dtype):
    a, x = twins(random, shape, dtype, special=False)
    axis = some_axes(random, len(shape))
    mean, variance = np.mean(a, axis=axis), np.var(a, axis=axis)
    check(
        xp.mean(x, axis=axis), np.mean(wide(a), axis=axis).astype(mean.dtype), ulps=4, scale=np.mean(abs(a), axis=axis)
    )
    check(xp.var(x, axis=axis), np.var(wide(a), axis=axis).astype(variance.dtype), ulps=8)
    check(xp.std(x, axis=axis, correction=0.5), np.std(wide(a), axis=axis, ddof=0.5).astype(variance.dtype), ulps=8)


@pytest.mark.parametrize("dtype", REALS)
@given(seeds, shapes(least_extent=1), st.booleans())
def test_places_of_extremes(dtype, random, shape, keepdims):
    a, x = twins(random, shape, dtype)
    for axis in (None, *range(len(shape))):
        check(xp.argmin(x, axis=axis, keepdims=keepdims), np.argmin(a, axis=axis, keepdims=keepdims))
        check(xp.argmax(x, axis=axis, keepdims=keepdims), np.argmax(a, axis=axis, keepdims=keepdims))


@pytest.mark.parametrize("shape", LARGE, ids=str)
@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float32", "complex128"])
def test_large_arrays(shape, dtype):
    a, x = twins(np.random.default_rng(1), shape, dtype, special=False)
    for axis in (None, *range(len(shape))):
        check_sums(a, x, axis=axis)
        if dtype in REALS:
            check(xp.max(x, axis=axis), np.max(a, axis=axis))
            check(xp.argmin(x, axis=axis), np.argmin(a, axis=axis))
    check_sums(a, x, axis=tuple(range(0, len(shape), 2)))

    # Whole numbers, whose sums are exact in any order.
    whole, signs = np.round(a).astype(a.dtype), np.where(a.real > 0, 1, -1).astype(a.dtype)
    for axis in range(len(shape)):
        check(xp.cumulative_sum(xp.asarray(whole), axis=axis), np.cumulative_sum(whole, axis=axis))
        check(xp.cumulative_prod(xp.asarray(signs), axis=axis), np.cumulative_prod(signs, axis=axis))
        check(xp.prod(xp.asarray(signs), axis=axis), np.prod(signs, axis=axis))


def test_long_float32_sums_do_not_stall():
    ones = xp.ones((2**24 + 2**22, 2), dtype=xp.float32)
    assert ones.sum(axis=0).tolist() == [2**24 + 2**22] * 2
    assert ones.sum().item() == ones.size


def test_variance_survives_a_large_mean():
    assert (xp.asarray([1, 2, 3, 4], dtype=xp.float32) + 1e6).var().item() == 1.25


@given(
    seeds, shapes(least_rank=1), st.sampled_from(DTYPES), st.sampled_from([None, "int8", "complex128"]), st.booleans()
)
def test_running_totals_and_differences(random, shape, dtype, total, has_initial):
    a = np.sign(twins(random, shape, "int8")[0]).astype(dtype)
    x, axis = xp.asarray(a).T.copy().T, int(random.integers(-len(shape), len(shape)))
    options = {"axis": axis, "dtype": total if dtype in REALS else None, "include_initial": has_initial}
    check(xp.cumulative_sum(x, **options), np.cumulative_sum(a, **options))
    check(xp.cumulative_prod(x, **options), np.cumulative_prod(a, **options))
    check(xp.diff(x, axis=axis, n=2, prepend=x), np.diff(a, axis=axis, n=2, prepend=a))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "pair",
    [
        ((5,), (5,)),
        ((3, 5), (5,)),
        ((5,), (2, 5, 3)),
        ((70, 33), (33, 301)),
        ((2, 1, 3, 4), (5, 4, 2)),
        ((3, 0), (0, 2)),
        ((0, 2), (2, 3)),
    ],
    ids=str,
)
def test_matrix_products(dtype, pair):
    random = np.random.default_rng(2)
    (a, x), (b, y) = (twins(random, shape, dtype, special="int" in dtype) for shape in pair)
    if a.dtype.kind in "fc":
        check(x @ y, (wide(a) @ wide(b)).astype(dtype), ulps=4, scale=abs(a) @ abs(b))
    else:
        check(x @ y, a @ b)


def test_other_products():
    random = np.random.default_rng(3)
    (a, x), (b, y) = twins(random, (3, 4, 5), "int16"), twins(random, (4, 3, 5), "int8")
    check(xp.tensordot(x, y, axes=([0, -1], [1, 2])), np.tensordot(a, b, axes=([0, -1], [1, 2])))
    check(xp.tensordot(x, y.T, axes=1), np.tensordot(a, b.T, axes=1))
    check(xp.vecdot(x * 1j, y[:, 0]), np.vecdot(a * 1j, b[:, 0]))
