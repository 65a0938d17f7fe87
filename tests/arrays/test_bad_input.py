"""Each mistake raises what NumPy would, names what is wrong, and leaves the device in working order."""

import numpy as np
import pytest

import heddle as xp

MISTAKES = [
    ("x + m.ones(4)", r"\(2, 3\) \(4,\)"),
    ("m.where(x > 0, x, m.ones(4))", r"\(2, 3\) \(4,\)"),
    ("x[0] += x", r"\(3,\).*\(2, 3\)"),
    ("x[...] = m.ones(4)", r"\(4,\).*\(2, 3\)"),
    ("x[[0, 1]] = m.ones(4)", r"\(4,\).*\(2, 3\)"),
    ("x @ x", r"\(2, 3\) and \(2, 3\)"),
    ("m.ones((2, 3, 3)) @ m.ones((4, 3, 3))", r"\(2, 3, 3\) and \(4, 3, 3\)"),
    ("m.matmul(x, m.asarray(1))", "needs a dimension"),
    ("x.reshape(4, -1)", r"\(2, 3\).*\(4, -1\)"),
    ("x.reshape(-1, -1)", r"\(-1, -1\)"),
    ("m.reshape(x.T, 6, copy=False)", "only by a copy"),
    ("m.broadcast_to(x, (3, 3))", r"\(2, 3\).*\(3, 3\)"),
    ("m.broadcast_to(x, (2, 2, 3))[0] = 1", "read-only"),
    ("m.concat([x, x.T])", r"\(2, 3\) and \(3, 2\)"),
    ("m.stack([x, x.T])", r"\(2, 3\) and \(3, 2\)"),
    ("m.concat([])", "at least one"),
    ("m.squeeze(x, 0)", "not 1"),
    ("m.permute_dims(x, (0, 0))", "each dimension"),
    ("x.sum(2)", "axis 2 is out of bounds"),
    ("x.sum((0, -2))", "twice"),
    ("m.sort(x, axis=-3)", "axis -3"),
    ("m.flip(x, axis=2)", "axis 2"),
    ("m.cumulative_sum(x)", "needs an axis"),
    ("x[:0].max()", r"no max.*\(0, 3\)"),
    ("x[:0].argmin(0)", "no argmin"),
    ("x[2]", "index 2 is out of bounds for axis 0 with size 2"),
    ("x[0, 0, 0]", "too many"),
    ("x[..., ...]", "one ellipsis"),
    ("x[1.0]", "and not 1.0"),
    ("x['a']", "and not 'a'"),
    ("x[2**70]", "index"),
    ("x[::0]", "zero"),
    ("x[m.ones(2)]", "float64"),
    ("x[m.ones(3, dtype=bool)]", r"\(3,\).*\(2, 3\)"),
    ("x[[0, 1], [0, 1, 2]]", r"\(2,\) \(3,\)"),
    ("del x[0]", "deleted"),
    ("x += 0.5", "float64.*int64"),
    ("x[0] = m.nan", "NaN"),
    ("x.astype('int8') + 1000", "1000 is out of bounds for int8"),
    ("m.asarray([-1], dtype='uint8')", "-1 is out of bounds"),
    ("m.asarray([[1], [2, 3]])", "ragged"),
    ("m.asarray([1, [2]])", "ragged"),
    ("m.asarray([1], copy=False)", "only by a copy"),
    ("(x / 2) & x", "bitwise_and does not take float64"),
    ("-(x > 0)", "negative does not take bool"),
    ("m.floor(x * 1j)", "floor does not take complex128"),
    ("x + 'a'", "unsupported"),
    ("m.zeros(3, dtype='real')", "'real' is not a dtype; use one of bool, int8"),
    ("m.zeros(-1)", "negative"),
    ("m.zeros(2.5)", "integer"),
    ("m.zeros((2**40, 2**40))", "too big"),
    ("m.zeros([1] * 65)", "at most 32"),
    ("m.arange(0, 1, 0)", "step"),
    ("m.arange(0, m.inf)", "no end"),
    ("m.repeat(x, -1)", "-1 times"),
    ("m.searchsorted(x[0], 1, side='up')", "'left' or 'right'"),
    ("bool(x)", "6 elements"),
    ("float(x)", "no dimensions"),
    ("len(x[0, 0, ...])", "no length"),
    ("hash(x)", "unhashable"),
]


def run(statement, module):
    exec(statement, {"m": module, "x": module.arange(6).reshape(2, 3)})


@pytest.mark.parametrize(("statement", "message"), MISTAKES)
def test_mistakes(statement, message):
    with pytest.raises(Exception) as theirs:
        run(statement, np)
    kinds = tuple(kind for kind in theirs.type.__mro__ if kind.__module__ == "builtins")
    with pytest.raises(kinds[0], match=message) as ours:
        run(statement, xp)
    assert all(isinstance(ours.value, kind) for kind in kinds)
    assert xp.arange(4).sum().item() == 6


@pytest.mark.parametrize(
    "statement", ["m.sin([1])", "m.add(1, 2)", "m.sum([1])", "x == [1]", "x + np.ones(3)", "np.ones(3) + x"]
)
def test_other_sequences_are_not_taken_for_arrays(statement):
    with pytest.raises(TypeError, match=r"heddle\.asarray"):
        exec(statement, {"m": xp, "np": np, "x": xp.ones(3)})


def test_one_can_go_on_after_running_out_of_memory():
    kept = xp.arange(1000)
    for action in (lambda: xp.empty(2**47), lambda: xp.broadcast_to(kept, (2**38, 1000)) + 1):
        with pytest.raises(MemoryError, match="cannot allocate"):
            action()
    assert (kept + 1).sum().item() == 500500


def test_names_may_have_any_case_and_spaces():
    x = xp.zeros(2, dtype=" Float32", device=" CPU ", space="Shared ")
    assert (x.dtype, x.device, x.space) == (xp.float32, xp.Device("cpu"), "shared")
    assert [xp.ones(1, dtype=each).dtype for each in (int, np.uint8, np.dtype("c8"))] == [
        xp.int64,
        xp.uint8,
        xp.complex64,
    ]
