import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import DTYPES, REALS, check, on_host, seeds, shapes, twins

import heddle as xp


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(0,), (1,), (5, 0), (7, 48), (300, 49), (3, 5000), (2, 70, 3), (20000,)], ids=str)
def test_sorts_are_stable_both_ways(dtype, shape):
    a, x = twins(np.random.default_rng(1), shape, dtype, special=dtype in REALS)
    for axis in range(len(shape)):
        ascending = np.argsort(a, axis=axis, kind="stable")
        descending = shape[axis] - 1 - np.flip(np.argsort(np.flip(a, axis), axis=axis, kind="stable"), axis)
        for order, is_descending in ((ascending, False), (descending, True)):
            check(xp.argsort(x, axis=axis, descending=is_descending), order)
            got = xp.sort(x, axis=axis, descending=is_descending)
            assert got.tobytes() == np.take_along_axis(a, order, axis).tobytes()


@pytest.mark.parametrize("dtype", REALS)
@given(seeds, shapes(), st.sampled_from(["left", "right"]))
def test_searching(dtype, random, shape, side):
    (a, x), (b, y) = twins(random, (int(random.integers(40)),), dtype), twins(random, shape, dtype)
    check(xp.searchsorted(x, y, side=side, sorter=xp.argsort(x)), np.searchsorted(np.sort(a), b, side=side))


@pytest.mark.parametrize("dtype", DTYPES)
@given(seeds, shapes())
def test_sets(dtype, random, shape):
    a, x = twins(random, shape, dtype)
    found = xp.unique_all(x)
    check(found.values[found.inverse_indices], a)
    if dtype in REALS or not np.isnan(a).any():
        wanted = np.unique_all(a)
        for got, expected in zip(found, wanted, strict=True):
            check(got, expected)
        check(xp.unique_values(x), wanted.values)
        check(xp.unique_counts(x).counts, wanted.counts)
    for index, wanted in zip(xp.nonzero(x[None]), np.nonzero(a[None]), strict=True):
        check(index, wanted)


@given(seeds, shapes(), shapes(), st.sampled_from(DTYPES), st.sampled_from(DTYPES))
def test_membership(random, shape, set_shape, dtype, set_dtype):
    (a, x), (b, y) = twins(random, shape, dtype), twins(random, set_shape, set_dtype)
    wanted = (a[..., None] == b.ravel()).any(axis=-1)
    check(xp.isin(x, y), wanted)
    check(xp.isin(x, y, invert=True), ~wanted)


def test_membership_of_integers_that_a_float_would_round():
    found = xp.isin(xp.asarray([2**62 + 1, 2**62 + 3, -1]), xp.asarray([2**62, 2**62 + 1, 2**64 - 1], dtype=xp.uint64))
    assert found.tolist() == [True, False, False]


def test_long_complex_rows_with_nan_keep_their_equals_together():
    a, x = twins(np.random.default_rng(2), (3000,), "complex64")
    found = on_host(xp.unique_values(x))
    np.testing.assert_array_equal(found[~np.isnan(found)], np.unique(a[~np.isnan(a)]))
    assert np.isnan(found).sum() == np.isnan(a).sum()
