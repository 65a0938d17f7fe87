"""What an array is as a Python object."""

import ast
import copy
import inspect
import pickle
import sys
import weakref
from pathlib import Path

import array_api_strict as strict
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import DTYPES, check, seeds, shapes, twins

import heddle as xp


def test_the_namespace_has_the_standards_names():
    own = ("array_api_strict", "ArrayAPIStrict", "Device", "__version__", "linalg", "fft")
    assert [name for name in strict.__all__ if not hasattr(xp, name) and not any(part in name for part in own)] == []
    assert xp.ones(1).__array_namespace__(api_version="2025.12") is xp


def test_each_function_has_a_signature_and_a_docstring():
    functions = [getattr(xp, name) for name in xp.__all__ if inspect.isroutine(getattr(xp, name))]
    assert len(functions) > 130
    assert [each for each in functions if not each.__doc__ or inspect.signature(each) is None] == []


def test_the_stubs_name_what_the_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_") and not name.isupper()}

    stubs = ast.parse(Path(xp.__file__).with_name("_core.pyi").read_text())
    scopes = [(stubs, xp._core), *((n, getattr(xp, n.name)) for n in stubs.body if isinstance(n, ast.ClassDef))]
    for scope, actual in scopes:
        assert public(node.name for node in scope.body if hasattr(node, "name")) == public(vars(actual))


@given(seeds, shapes(least_extent=1), st.sampled_from(DTYPES))
def test_lists_go_in_and_out(random, shape, dtype):
    a, x = twins(random, shape, dtype)
    assert repr(x.tolist()) == repr(a.tolist())
    check(xp.asarray(a.tolist(), dtype=dtype), a)


@pytest.mark.parametrize(
    "given_values",
    [
        [],
        [[], []],
        True,
        [1, True],
        [1, 2.5],
        [1j, 2],
        [2**63],
        [2**63, -1],
        range(3),
        [(1, 2), range(2)],
        [np.float32(1)],
        [np.ones(2), [3, 4]],
    ],
    ids=str,
)
def test_dtypes_of_lists_are_found_as_by_numpy(given_values):
    check(xp.asarray(given_values), np.asarray(given_values))


def test_methods():
    a = np.arange(24.0).reshape(2, 3, 4)
    calls = """sum() sum(1) sum((0,2),keepdims=True) prod(0) mean(axis=-1) var(0,ddof=1) std(0) min(1) max() argmin(2)
        argmax() all() any(0) cumsum() cumsum(1) argsort() reshape(6,4) reshape((-1,)) transpose() transpose(1,0,2)
        T mT real imag conj() astype('int8') copy() ravel() flatten() clip(3,9) nonzero()[1]
        reshape(1,24,1).squeeze()"""
    for call in calls.split():
        check(eval(f"x.{call}", {"x": xp.asarray(a)}), eval(f"x.{call}", {"x": a}))
    x = xp.asarray(a)
    assert (x.strides, x.nbytes, len(x), 23 in x, 24 in x) == (a.strides, a.nbytes, 2, True, False)
    assert [row.shape for row in x] == [(3, 4)] * 2
    assert f"{x[0, 1, 1]:.2f}" == "5.00"


@settings(max_examples=8 * settings.default.max_examples)
@given(
    seeds,
    st.one_of(shapes(), st.sampled_from([(40,), (2000,), (50, 60), (2, 700, 3)])),
    st.sampled_from(DTYPES),
    st.booleans(),
)
def test_repr_and_str_are_numpys(random, shape, dtype, special):
    a, x = twins(random, shape, dtype, special)
    x = x.to_device("cpu")
    assert repr(x) == "A" + repr(a)[1:]
    assert not shape or str(x) == str(a)


def test_a_single_float32_prints_its_own_digits():
    assert str(xp.asarray(0.1, dtype=xp.float32)) == "0.1"


@given(seeds, shapes(), st.sampled_from(DTYPES))
def test_pickles_and_copies(random, shape, dtype):
    a, x = twins(random, shape, dtype)
    for made in (pickle.loads(pickle.dumps(x)), copy.copy(x), copy.deepcopy(x)):
        check(made, a)
        assert made.device is x.device
        made[...] = 0
    check(x, a)
    assert pickle.loads(pickle.dumps((x.dtype, xp.add, xp.sum))) == (x.dtype, xp.add, xp.sum)


def test_a_pickle_of_version_1_from_a_machine_with_another_device_opens():
    stored = Path(__file__).with_name("version_1.pickle").read_bytes()
    x = pickle.loads(stored)
    assert (x.tolist(), x.dtype, x.space, x.device) == (
        [[1, -2, 3], [4, 5, 6]],
        xp.int16,
        "shared",
        xp.default_device(),
    )
    with pytest.raises(ValueError, match="version 2"):
        pickle.loads(stored.replace(b"(I1\n", b"(I2\n"))
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(stored.replace(b"I3\n", b"I4\n"))


def test_a_view_keeps_its_memory_and_not_its_array():
    x = xp.arange(1000)
    view, watch = x[500:], weakref.ref(x)
    del x
    assert watch() is None
    xp.zeros(1000, dtype=int)
    assert view.sum().item() == 374750


def test_no_references_leak():
    x, number, key = xp.ones((3, 3)), 10**12, [0, 1]

    def work():
        x[key] = (x + number)[key].tolist()
        xp.unique_all(x), xp.from_dlpack(x), x.__dlpack__(dl_device=(1, 0)), repr(x), xp.isin(number, x)
        for mistake in (lambda: x[number], lambda: x + key, lambda: x[key, [7]]):
            with pytest.raises((IndexError, TypeError)):
                mistake()

    work()
    watched = (x, x.device, x.dtype, number, key, xp.Array)
    before = list(map(sys.getrefcount, watched))
    for _ in range(20):
        work()
    assert list(map(sys.getrefcount, watched)) == before
