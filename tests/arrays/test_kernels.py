"""TEST_KERNELS is the library that heddle-cc built from kernels.c."""

import ctypes
import os
import signal
import threading

import pytest
from twins import is_on_cpu

import heddle as xp


class Line(ctypes.Structure):
    _fields_ = (("scale", ctypes.c_float), ("shift", ctypes.c_int))


@pytest.fixture(scope="module")
def kernels():
    return xp.load_kernels(os.environ["TEST_KERNELS"])


def floats(*values):
    return xp.asarray(values, dtype=xp.float32)


def test_only_the_librarys_own_kernels_are_listed(kernels):
    assert sorted(kernels) == [
        "add_up",
        "describe",
        "insist",
        "number",
        "reverse_in_groups",
        "saxpy",
        "spin_until",
        "take_view",
    ]
    assert repr(kernels.saxpy) == "saxpy(real a, const real *x, real *y)"
    with pytest.raises(AttributeError, match=r"no kernel 'daxpy'; it has .*saxpy"):
        _ = kernels.daxpy


def test_launches(kernels):
    y, grid, total, x = floats(1, 1, 1), xp.empty((2, 3), dtype=xp.int32), floats(9), xp.arange(8)
    kernels.saxpy(2, 3, xp.broadcast_to(floats(1, 2), 2), y[1:])
    kernels.number((3, 2), grid)
    kernels.add_up(3, y, total)
    kernels.reverse_in_groups(8, x, group=4, local_bytes=32)
    assert (y.tolist(), total.item()) == ([1, 4, 7], 12)
    assert grid.tolist() == [[0, 1, 2], [10, 11, 12]]
    assert x.tolist() == [3, 2, 1, 0, 7, 6, 5, 4]


def test_arguments_of_each_kind(kernels):
    out = xp.zeros(7)
    kernels.describe(1, out, -128, 2**63, True, 1 + 2j, Line(0.5, -7), None)
    assert out.tolist() == [-128, 2**63, 1, 2, 0.5, -7, 0]


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        ("saxpy(2, 1, x)", TypeError, "takes 3 arguments"),
        ("saxpy(2, 1, x, x.astype(float))", TypeError, "'y' of saxpy.*float32, and not of float64"),
        ("saxpy(2, x, x, x)", TypeError, "'a'.*a number"),
        ("saxpy(2, 1j, x, x)", TypeError, "'a'.*complex"),
        ("saxpy(2, 1, [1, 2], x)", TypeError, "'x'.*heddle.Array"),
        ("saxpy(2, 1, x[::-1], x)", ValueError, "contiguous"),
        ("saxpy(2, 1, x, xp.broadcast_to(x, 2))", ValueError, "read-only"),
        ("saxpy(2, 1, x, x.to_device(x.device.new_queue()))", ValueError, "move them to one"),
        ("saxpy(-2, 1, x, x)", ValueError, "none negative"),
        ("add_up(2, x, x[:0])", ValueError, "4 bytes"),
        ("add_up(2, x, x.astype(float))", TypeError, "'total'.*float32"),
        ("insist(1, 2**31)", OverflowError, "does not fit"),
        ("insist(1, 1.5)", TypeError, "integer"),
        ("describe(1, xp.zeros(7), 0, 0, 0, 0, b'short', None)", TypeError, "8 bytes"),
        ("take_view(1, x)", TypeError, "holds pointers"),
        ("reverse_in_groups(8, xp.arange(8), group=3)", ValueError, "reverse_in_groups"),
    ],
)
def test_arguments_are_checked(kernels, call, kind, message):
    x = floats(1, 2)
    with pytest.raises(kind, match=message):
        eval(f"kernels.{call}", {"kernels": kernels, "x": x, "xp": xp})
    assert (x + 1).tolist() == [2, 3]


def test_a_failed_assertion_is_raised_by_the_next_wait(kernels):
    kernels.insist(1, 0)
    with pytest.raises(AssertionError, match="number > 0"):
        xp.default_device().wait()
    xp.default_device().wait()


def test_files_without_kernels(tmp_path):
    with pytest.raises(OSError, match="heddle-cc -shared"):
        xp.load_kernels(tmp_path / "absent.so")
    with pytest.raises(ValueError, match="has no kernels"):
        xp.load_kernels(xp._core.__file__)


def test_other_threads_run_while_one_waits(kernels):
    flag = xp.zeros(1, dtype=xp.int32, space="host")
    threading.Timer(0.05, memoryview(flag).__setitem__, (0, 1)).start()
    kernels.spin_until(1, flag)
    assert flag.item() == 1


@pytest.mark.skipif(is_on_cpu, reason="the CPU works inside the call")
def test_ctrl_c_ends_a_wait(kernels):
    flag = xp.zeros(1, dtype=xp.int32, space="host")
    on_host = memoryview(flag)
    kernels.spin_until(1, flag)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
            flag.item()
    finally:
        on_host[0] = 1
    assert flag.item() == 1
