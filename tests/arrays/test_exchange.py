import array
import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import DTYPES, check, is_on_cpu, only_on_cpu, seeds, shapes, twins, values

import heddle as xp


class Legacy:
    """Lends an array as libraries did before DLPack had versions."""

    def __init__(self, lent):
        self.lent = lent

    def __dlpack__(self, stream=None):
        return self.lent.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.lent.__dlpack_device__()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("route", ["dlpack", "legacy", "buffer"])
def test_numpy_shares_memory_both_ways(dtype, route):
    take, give = {
        "dlpack": (xp.from_dlpack, np.from_dlpack),
        "legacy": (lambda a: xp.from_dlpack(Legacy(a)), lambda x: np.from_dlpack(Legacy(x))),
        "buffer": (lambda a: xp.asarray(a, device="cpu", copy=False), np.asarray),
    }[route]
    a = values(np.random.default_rng(1), (4, 6), dtype).T[::-2]
    x = take(a)
    assert type(x) is xp.Array
    assert x.__dlpack_device__() == (1, 0)
    check(x, a)
    back = give(x)
    assert (back.ctypes.data, back.strides, back.dtype) == (a.ctypes.data, a.strides, a.dtype)
    x[...] = 1
    assert (a == 1).all()


@given(seeds, shapes(), st.sampled_from(DTYPES))
def test_any_array_gets_to_numpy_by_a_copy(random, shape, dtype):
    a, x = twins(random, shape, dtype)
    np.testing.assert_array_equal(np.from_dlpack(x, device="cpu", copy=True), a, strict=True)
    check(xp.from_dlpack(a, device=x.device), a)


@pytest.mark.parametrize("take", [xp.from_dlpack, lambda a: xp.asarray(a, device="cpu")])
def test_borrowed_memory_lasts_as_long_as_a_view_and_no_longer(take):
    a = np.arange(5)
    view, watch = take(a)[1:], weakref.ref(a)
    del a
    gc.collect()
    assert watch() is not None
    assert view.tolist() == [1, 2, 3, 4]
    del view
    assert watch() is None


def test_lent_memory_lasts_as_long_as_its_consumer():
    x = xp.arange(5, device="cpu")
    watch, holders = weakref.ref(x), [np.from_dlpack(x), x.__dlpack__(), memoryview(x)]
    del x
    while holders:
        assert watch() is not None
        holders.pop()
    assert watch() is None


def test_read_only_memory_stays_so():
    a = np.arange(3)
    a.flags.writeable = False
    for x in (xp.from_dlpack(a), xp.asarray(a, device="cpu")):
        with pytest.raises(ValueError, match="read-only"):
            x[0] = 1
        assert not np.from_dlpack(x).flags.writeable
        assert not np.asarray(x).flags.writeable
        assert not np.shares_memory(np.from_dlpack(Legacy(x)), a)
        with pytest.raises(BufferError, match="read-only"):
            x.__dlpack__(copy=False)


def test_copies_are_copies():
    a = np.zeros(3)
    for x in (xp.from_dlpack(a, copy=True), xp.asarray(a, copy=True), xp.asarray(a, dtype=xp.float32)):
        x += 1
    assert not a.any()


def test_an_array_of_a_numpy_scalar_is_writable():
    assert xp.asarray(np.float32(1)).writeable


def test_buffers_that_cannot_be_shared():
    records = np.array([(1, 2.5), (3, 4.5)], dtype="u1,f8")
    assert xp.asarray(records["f1"]).tolist() == [2.5, 4.5]
    with pytest.raises(ValueError, match="only by a copy"):
        xp.asarray(records["f1"], copy=False)
    for refused in (np.ones(2, ">f4"), np.ones(2, "f2"), records):
        with pytest.raises(TypeError, match="none of Heddle's dtypes"):
            xp.asarray(refused)
    with pytest.raises(BufferError, match="no dtype"):
        xp.from_dlpack(np.ones(2, "f2"))
    assert xp.asarray(array.array("q", [1, 2])).dtype is xp.int64


@only_on_cpu
def test_a_consumer_that_needs_contiguous_memory_is_told():
    x = xp.arange(6, dtype=xp.uint8)
    assert b"".join([x]) == bytes(range(6))
    with pytest.raises(BufferError, match="not contiguous"):
        array.array("B").frombytes(x[::2])
    assert not hasattr(x, "__cuda_array_interface__")


@pytest.mark.skipif(is_on_cpu, reason="the host reaches the CPU's memory")
def test_device_memory_is_not_handed_to_the_host():
    with pytest.raises(TypeError, match="to_device"):
        np.asarray(xp.ones(3))
    with pytest.raises(BufferError, match="to_device"):
        memoryview(xp.ones(3))
    with pytest.raises(BufferError, match="cannot be shared"):
        xp.ones(3).__dlpack__(dl_device=(1, 0), copy=False)
    np.testing.assert_array_equal(xp.ones(3, space="shared") + 1, [2, 2, 2])


class Interface:
    def __init__(self, lent):
        self.lent = lent
        self.__cuda_array_interface__ = lent.__cuda_array_interface__


@pytest.mark.skipif(xp.default_device().backend != "cuda", reason="it needs an NVIDIA GPU")
@pytest.mark.parametrize("name", ["cupy", "torch"])
@pytest.mark.parametrize("has_own_stream", [False, True])
@pytest.mark.parametrize("route", ["dlpack", "interface"])
def test_gpu_libraries_share_memory_and_see_queued_work(name, has_own_stream, route):
    peer = pytest.importorskip(name)
    x = xp.zeros((4096, 4096), dtype=xp.int32, device=xp.default_device().new_queue() if has_own_stream else None).T
    for _ in range(50):
        x += 1
    if route == "interface" and name == "torch" and has_own_stream:
        x.device.wait()  # PyTorch ignores the interface's stream
    theirs = (
        peer.from_dlpack(x)
        if route == "dlpack"
        else peer.asarray(Interface(x), **({"device": "cuda"} if name == "torch" else {}))
    )
    for _ in range(50):
        theirs += 1
    back = (
        xp.from_dlpack(theirs, device=x.device) if route == "dlpack" else xp.asarray(Interface(theirs), device=x.device)
    )
    if route == "interface" and name == "torch":
        peer.cuda.synchronize()  # and names none in its own
    assert (back.min().item(), back.max().item()) == (100, 100)
    assert back.__cuda_array_interface__["data"] == x.__cuda_array_interface__["data"]
