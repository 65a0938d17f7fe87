"""For a device that has no double. Its name keeps it out of the other devices' runs."""

import inspect
import pickle

import numpy as np
import pytest
from twins import check, on_host

import heddle as xp

WIDE = (xp.float64, xp.complex128)
ELEMENTWISE = [name for name in xp.__all__ if inspect.isbuiltin(getattr(xp, name)) and name != "where"]


def test_it_lists_no_wide_dtype_and_refuses_them():
    info = xp.__array_namespace_info__()
    assert len(info.dtypes()) == 11
    assert not set(WIDE) & {*info.dtypes().values(), *info.default_dtypes().values()}
    for make in (lambda: xp.ones(2, dtype=xp.float64), lambda: xp.ones(2).astype(xp.float64)):
        with pytest.raises(TypeError, match="has no float64; use float32"):
            make()


def test_what_would_be_float64_is_float32():
    whole = xp.arange(1, 5)
    made = [
        xp.zeros(2),
        xp.asarray([0.5]),
        xp.asarray(np.ones(2)),
        xp.linspace(0, 1, 3),
        xp.arange(0.5, 3),
        xp.full(2, 0.5),
    ]
    made += [
        whole / 2,
        whole * 0.5,
        whole + xp.ones(4),
        xp.sqrt(whole),
        whole.mean(),
        whole.std(),
        xp.where(whole > 2, 1.0, 0),
    ]
    assert {x.dtype for x in made} == {xp.float32}
    assert (whole * 1j).dtype is xp.complex64


def test_a_pickle_of_float64_loses_nothing():
    stored = pickle.dumps(xp.asarray([0.1], device="cpu"), 0).replace(b"cpu:0", b"cuda:31")
    assert pickle.loads(stored).tolist() == [0.1]


@pytest.mark.parametrize("name", [name for name in ELEMENTWISE if "bitwise" not in name])
def test_each_elementwise_function_takes_float32(name):
    function, a = getattr(xp, name), np.array([-2.5, 0.25, 0.75, 3], "float32")
    operands = [a, a[::-1]][: len(inspect.signature(function).parameters) - 1]
    wanted = on_host(function(*(xp.asarray(each, device="cpu") for each in operands)))
    check(function(*map(xp.asarray, operands)), wanted)


def test_the_other_functions_take_float32():
    a = np.arange(120, dtype="float32").reshape(2, 60) % 7
    for name in ("sum", "max", "argmin", "mean", "cumulative_sum", "cumulative_prod", "sort"):
        check(getattr(xp, name)(xp.asarray(a), axis=1), getattr(np, name)(a, axis=1), ulps=1)
    check(xp.asarray(a) @ xp.asarray(a).T, a @ a.T)
    check(xp.exp(xp.asarray(a) * 1j), np.exp(a * 1j), ulps=3)


def test_the_extensions_need_no_double():
    a = np.arange(9).reshape(3, 3) ** 2
    x, ours, cpus = xp.asarray(a), xp.random.default_rng(1), xp.random.default_rng(1, device="cpu")
    check(ours.normal(size=5), on_host(cpus.normal(size=5, dtype=xp.float32)))
    check(ours.integers(10**15, size=5), on_host(cpus.integers(10**15, size=5)))
    check(xp.fft.rfft(x, n=67), np.fft.rfft(a, n=67).astype("complex64"), ulps=8, scale=200)
    check(xp.linalg.svdvals(x), np.linalg.svdvals(a).astype("float32"), ulps=8, scale=100)
    check(xp.bincount(x[0], x[1]), np.bincount(a[0], a[1]).astype("float32"))
    check(xp.cov(x), np.cov(a).astype("float32"), ulps=4)
