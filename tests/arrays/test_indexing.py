import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import DTYPES, INTEGERS, check, scattered, seeds, shapes, twins

import heddle as xp

many = settings(max_examples=12 * settings.default.max_examples)


def some_key(random, shape):
    """Of every kind of index. Now and then one is out of range, or does not fit the others."""
    key, axis = [], 0
    listed = random.integers(0, 4, random.integers(0, 3))
    while axis < len(shape) and random.random() < 0.9:
        extent, kind = shape[axis], random.integers(8)
        spill = int(random.random() < 0.05)
        if kind == 0:
            key.append(int(random.integers(-extent - spill, max(extent + spill, 1))))
        elif kind <= 2:
            ends = [None if random.random() < 0.4 else int(random.integers(-9, 9)) for _ in range(2)]
            key.append(slice(*ends, random.choice([None, 1, -1, 2, -3])))
        elif kind == 3:
            key.append(random.choice([None, None, True]))
            continue
        elif kind == 4 and not any(part is ... for part in key):
            key.append(...)
            axis += int(random.integers(len(shape) - axis + 1))
            continue
        elif kind == 5:
            rank = int(random.integers(1, len(shape) - axis + 1))
            key.append(random.random(shape[axis : axis + rank]) < 0.5)
            axis += rank - 1
        else:
            dtype = np.dtype(random.choice(INTEGERS))
            least = 0 if dtype.kind == "u" else -extent - spill
            own = [1 if random.random() < 0.2 else n for n in listed]
            key.append(np.array(random.integers(least, max(extent + spill, 1), own), dtype))
        axis += 1
    return tuple(key), tuple(scattered(random, part) if isinstance(part, np.ndarray) else part for part in key)


def outcome(action):
    try:
        return action()
    except IndexError:
        return None


@many
@given(seeds, shapes(most_rank=5), st.sampled_from(DTYPES))
def test_any_subscript(random, shape, dtype):
    (a, x), (theirs, ours) = twins(random, shape, dtype), some_key(random, shape)
    wanted, got = outcome(lambda: np.asarray(a[theirs])), outcome(lambda: x[ours])
    if wanted is None:
        assert got is None
        with pytest.raises(IndexError):
            x[ours] = 1
    elif got is not None or wanted.size:  # NumPy checks no bounds where it takes nothing
        check(got, wanted)
        # Values that depend on the place alone, since one place may be named twice.
        b, _ = twins(random, shape, dtype)
        value = b[theirs] if random.random() < 0.7 else np.ones(wanted.shape[1:], dtype)
        x[ours] = scattered(random, np.asarray(value))
        a[theirs] = value
        check(x, a)
        x[ours] = a[theirs] = 0
    check(x, a)


def test_subscripts_of_many_dimensions():
    a, x = twins(np.random.default_rng(1), (2,) * 10, "int16")
    check(x.T[[1, 0, 1]], a.T[[1, 0, 1]])


def test_a_bad_index_changes_nothing_inside_the_array_or_around_it():
    room = xp.zeros(30)
    for bad in (10, -11, 2**40, -(2**63)):
        with pytest.raises(IndexError, match=f"index {bad} is out of bounds for axis 0 with size 10"):
            room[10:20][xp.asarray([1, bad, 2])] = 1
    with pytest.raises(IndexError, match=str(2**64 - 1)):
        room[xp.asarray([2**64 - 1], dtype=xp.uint64)] = 1
    assert not room.any()


def test_lists_and_numpy_serve_as_indices_and_values():
    x = xp.arange(6).reshape(2, 3)
    x[np.int8(0), [0, 2]] = [7, 8]
    x[np.array([False, True])] = np.array([1, 2, 3])
    assert x.tolist() == [[7, 1, 8], [1, 2, 3]]
    assert x[[]].shape == x[xp.zeros(0, dtype=bool)].shape == (0, 3)


def is_view(module, x, shape):
    try:
        module.reshape(x, shape, copy=False)
    except ValueError:
        return False
    return True


@many
@given(seeds, shapes(most_rank=5))
def test_reshape_is_a_view_just_where_numpys_is(random, shape):
    _, x = twins(random, shape, "int16")
    model = np.lib.stride_tricks.as_strided(np.zeros(1, "int16"), x.shape, x.strides)  # never read
    factors = [part for extent in shape for part in ((2, 2) if extent == 4 else (extent,))]
    cuts = sorted(random.integers(len(factors) + 1, size=random.integers(4)))
    new_shape = [int(np.prod(part)) for part in np.split(np.array(factors, int), cuts)]
    check(x.reshape(new_shape), np.reshape(x.tolist(), new_shape).astype("int16"))
    assert is_view(xp, x, new_shape) == is_view(np, model, new_shape)


@given(seeds, shapes(least_rank=1), st.sampled_from(DTYPES))
def test_manipulation(random, shape, dtype):
    (a, x), (b, y) = twins(random, shape, dtype), twins(random, shape, "int16")
    axis, count = int(random.integers(-len(shape), len(shape))), int(random.integers(4))
    repeats = random.integers(0, 3, shape[axis])
    order = np.argsort(b, axis=axis)
    check(xp.concat([x, y, x], axis=axis), np.concat([a, b, a], axis=axis))
    check(xp.concat([x, y], axis=None), np.concat([a, b], axis=None))
    check(xp.stack([x, y], axis=axis), np.stack([a, b], axis=axis))
    check(xp.roll(x, (count, -5), axis=(axis, 0)), np.roll(a, (count, -5), axis=(axis, 0)))
    check(xp.roll(x, -count), np.roll(a, -count))
    check(xp.flip(x, axis=axis), np.flip(a, axis=axis))
    check(xp.moveaxis(x, axis, 0), np.moveaxis(a, axis, 0))
    check(xp.tile(x, (count, 1, 2)), np.tile(a, (count, 1, 2)))
    check(xp.repeat(x, count, axis=axis), np.repeat(a, count, axis=axis))
    check(xp.repeat(x, xp.asarray(repeats), axis=axis), np.repeat(a, repeats, axis=axis))
    check(xp.take_along_axis(x, xp.asarray(order), axis=axis), np.take_along_axis(a, order, axis=axis))
    check(xp.tril(x[None], k=count - 2), np.tril(a[None], k=count - 2))
    check(xp.triu(x[None], k=count - 2), np.triu(a[None], k=count - 2))


@given(st.integers(-20, 20), st.integers(-20, 20), st.integers(-5, 5).filter(bool), st.integers(0, 9))
def test_creation(start, stop, step, count):
    check(xp.arange(start, stop, step), np.arange(start, stop, step))
    check(
        xp.arange(start + 20, stop + 20, step, dtype=xp.uint8), np.arange(start + 20, stop + 20, step).astype("uint8")
    )
    check(xp.arange(start / 4, stop, step / 8), np.arange(start / 4, stop, step / 8))
    check(xp.linspace(start, stop, count), np.linspace(start, stop, count))
    check(
        xp.linspace(start, stop * 1j, count, endpoint=False),
        np.linspace(start, stop * 1j, count, endpoint=False),
        2,
        20,
    )
    check(xp.eye(count, abs(start), k=step), np.eye(count, abs(start), k=step))
    lines = [np.arange(n) for n in (count, 2, 3)]
    for got, wanted in zip(xp.meshgrid(*map(xp.asarray, lines)), np.meshgrid(*lines), strict=True):
        check(got, wanted)


@pytest.mark.large
def test_indices_past_32_bits():
    x = xp.zeros(2**32 + 1000, dtype=xp.uint8)
    x[xp.asarray([2**32 + 7])] = 5
    x += 1
    assert (x.argmax().item(), x.sum().item(), x[-993].item()) == (2**32 + 7, x.size + 5, 6)
