"""Makes one array in both NumPy and Heddle, with any strides, and compares results."""

import numpy as np
import pytest
from hypothesis import strategies as st

import heddle as xp

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = ["float32", "float64"]
COMPLEX = ["complex64", "complex128"]
REALS = ["bool", *INTEGERS, *FLOATS]
DTYPES = REALS + COMPLEX

seeds = st.integers(0, 2**32).map(np.random.default_rng)
is_on_cpu = xp.default_device().backend == "cpu"
only_on_cpu = pytest.mark.skipif(not is_on_cpu, reason="it is about the CPU device")


def shapes(least_rank=0, most_rank=4, least_extent=0):
    extents = st.sampled_from([extent for extent in (3, 0, 1, 2, 2, 3, 4, 5, 7) if extent >= least_extent])
    return st.lists(extents, min_size=least_rank, max_size=most_rank).map(tuple)


def values(random, shape, dtype, special=True):
    """Small numbers with many ties, and among them the dtype's hard cases."""
    dtype = np.dtype(dtype)
    if dtype.kind == "c":
        made = np.empty(shape, dtype)
        made.real, made.imag = (values(random, shape, made.real.dtype, special) for _ in range(2))
        return made
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind == "f":
        usual = np.where(random.random(shape) < 0.5, random.integers(-4, 5, shape), random.normal(0, 3, shape))
        hard = [0.0, -0.0, np.nan, np.inf, -np.inf, 0.5, 1e-20, -1e20]
    else:
        usual = random.integers(-9 if dtype.kind == "i" else 0, 10, shape)
        hard = [np.iinfo(dtype).min, np.iinfo(dtype).max, np.iinfo(dtype).max - 1, 64]
    made = np.array(usual, dtype)
    if special:
        np.copyto(made, random.choice(np.array(hard, dtype), shape), where=random.random(shape) < 0.15)
    return made


def scattered(random, given):
    """A Heddle array of those values, as a view that may be transposed, reversed, and have gaps."""
    if random.random() < 0.3:
        return xp.asarray(given, copy=True)
    order = random.permutation(given.ndim) if random.random() < 0.5 else np.arange(given.ndim)
    steps = random.choice([1, 1, 1, 1, -1, 2, -2], given.ndim).tolist()
    margins = random.choice([0, 0, 1], given.ndim).tolist()
    room = np.ones([given.shape[d] * abs(steps[d]) + margins[d] for d in order], given.dtype)
    back = np.argsort(order).tolist()
    trimmed = (*(slice(margin, None) for margin in margins), ...)
    stepped = (*(slice(None, None, step) for step in steps), ...)
    room.transpose(back)[trimmed][stepped] = given
    return xp.asarray(room, copy=True).transpose(back)[trimmed][stepped]


def twins(random, shape, dtype, special=True):
    made = values(random, shape, dtype, special)
    return made, scattered(random, made)


def on_host(x):
    return np.frombuffer(x.tobytes(), x.dtype.name).reshape(x.shape)


def check(got, wanted, ulps=0, scale=None):
    """With `ulps`, a result may be off by so many of its own last places, or of those of `scale`."""
    wanted = np.asarray(wanted)
    assert (got.shape, got.dtype.name) == (wanted.shape, wanted.dtype.name)
    got = on_host(got)
    if not ulps or wanted.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, wanted)
        return
    limits = np.finfo(wanted.dtype)
    bound = ulps * (limits.eps * np.abs(wanted if scale is None else scale) + limits.smallest_subnormal)
    is_good = (
        (got == wanted) | (np.isnan(got) & np.isnan(wanted)) | ((np.abs(got - wanted) <= bound) & np.isfinite(wanted))
    )
    assert np.all(is_good), f"{got[~is_good]} for {wanted[~is_good]}"
