"""Views of an array, and arrays that are put together from others."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from . import _core
from ._arguments import Integers, along, axes_or_all, check_array, check_axes, check_axis, integers
from ._core import Array
from ._devices import space_number
from ._dtypes import DType, result_type

_COPYING = {None: 0, False: 1, True: 2}  # hd_copying


def _empty_beside(x: Array, shape: Sequence[int], dtype: DType) -> Array:
    return _core.empty(shape, dtype._number, x.device, space_number(x.space))


def reshape(x: Array, /, shape: Integers, *, copy: bool | None = None) -> Array:
    """The same elements in another shape, in which one extent may be -1. A view, where the strides allow one."""
    return _core.reshape(x, shape, _COPYING[copy])


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """A view whose dimension `d` is `axes[d]` of `x`."""
    return _core.permute(x, axes)


def broadcast_to(x: Array, /, shape: Integers) -> Array:
    """A read-only view that repeats `x` to that shape."""
    return _core.broadcast(x, shape)


def broadcast_shapes(*shapes: Integers) -> tuple[int, ...]:
    """The shape that arrays of these broadcast to."""
    result = []
    for extents in itertools.zip_longest(*(reversed(integers(shape)) for shape in shapes), fillvalue=1):
        others = set(extents) - {1}
        if len(others) > 1 or min(extents) < 0:
            raise ValueError(f"the shapes {' '.join(map(str, shapes))} could not be broadcast together")
        result.append(max(others, default=1))
    return tuple(reversed(result))


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """Views of one shape. Those that had another are read-only."""
    shape = broadcast_shapes(*(check_array(x).shape for x in arrays))
    return tuple(x if x.shape == shape else broadcast_to(x, shape) for x in arrays)


def expand_dims(x: Array, /, axis: Integers = 0) -> Array:
    """A view with new dimensions of extent 1, at those places of the result."""
    rank = check_array(x).ndim + len(integers(axis))
    added, extents = check_axes(axis, rank), iter(x.shape)
    return reshape(x, [1 if d in added else next(extents) for d in range(rank)])


def squeeze(x: Array, /, axis: Integers) -> Array:
    """A view without those dimensions, whose extents are 1."""
    dropped = check_axes(axis, check_array(x).ndim)
    if any(x.shape[d] != 1 for d in dropped):
        raise ValueError(f"cannot squeeze axis {axis} out of the shape {x.shape}: its extent is not 1")
    return reshape(x, [extent for d, extent in enumerate(x.shape) if d not in dropped])


def flip(x: Array, /, *, axis: Integers | None = None) -> Array:
    """A view that is reversed along those axes, or along all."""
    flipped = axes_or_all(x, axis)
    return x[tuple(slice(None, None, -1 if d in flipped else 1) for d in range(x.ndim))]


def moveaxis(x: Array, source: Integers, destination: Integers, /) -> Array:
    """A view with those axes in other places. The rest keep their order."""
    sources, places = check_axes(source, check_array(x).ndim), check_axes(destination, x.ndim)
    if len(sources) != len(places):
        raise ValueError(f"the source {source} and the destination {destination} must name as many axes")
    rest = (d for d in range(x.ndim) if d not in sources)
    return permute_dims(x, [sources[places.index(d)] if d in places else next(rest) for d in range(x.ndim)])


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two dimensions swapped."""
    if check_array(x).ndim < 2:
        raise ValueError(f"an array of shape {x.shape} holds no matrices to transpose")
    return permute_dims(x, (*range(x.ndim - 2), -1, -2))


def strided(x: Array, shape: Sequence[int], strides: Sequence[int]) -> Array:
    """A read-only view from the same first element, which must stay inside `x`. The strides are in bytes."""
    return _core.strided(x, shape, [stride // x.dtype.itemsize for stride in strides])


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A read-only view of the diagonal that is `offset` above the main one."""
    if check_array(x).ndim < 2:
        raise ValueError(f"an array of shape {x.shape} holds no matrices to take a diagonal of")
    x = x[..., max(-offset, 0) :, max(offset, 0) :]
    return strided(x, (*x.shape[:-2], min(x.shape[-2:])), (*x.strides[:-2], sum(x.strides[-2:])))


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each index of that axis."""
    axis = check_axis(axis, check_array(x).ndim)
    return tuple(x[along(axis, i)] for i in range(x.shape[axis]))


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    """The arrays joined along an axis that they have. With None they are flattened first."""
    parts = [reshape(x, -1) if axis is None else check_array(x) for x in arrays]
    if not parts or not parts[0].ndim:
        raise ValueError("concat needs at least one array, with at least one dimension")
    axis = check_axis(axis or 0, parts[0].ndim)
    before, after = parts[0].shape[:axis], parts[0].shape[axis + 1 :]
    for x in parts:
        if x.ndim != parts[0].ndim or (x.shape[:axis], x.shape[axis + 1 :]) != (before, after):
            raise ValueError(f"the shapes {parts[0].shape} and {x.shape} must agree except along axis {axis}")
    ends = [0, *itertools.accumulate(x.shape[axis] for x in parts)]
    joined = _empty_beside(parts[0], (*before, ends[-1], *after), result_type(*parts))
    for x, bounds in zip(parts, itertools.pairwise(ends), strict=True):
        joined[along(axis, slice(*bounds))] = x
    return joined


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    """Arrays of one shape, joined along a new axis."""
    shapes = dict.fromkeys(check_array(x).shape for x in arrays)
    if len(shapes) != 1:
        raise ValueError(f"stack needs arrays of one shape, and has {' and '.join(map(str, shapes)) or 'none'}")
    return concat([expand_dims(x, axis) for x in arrays], axis=axis)


def roll(x: Array, /, shift: Integers, *, axis: Integers | None = None) -> Array:
    """The elements shifted along those axes, or in flattened order. Those that leave one end enter at the other."""
    if axis is None:
        return reshape(roll(reshape(x, -1), sum(integers(shift)), axis=0), x.shape)
    shifts, axes = integers(shift), [check_axis(each, check_array(x).ndim) for each in integers(axis)]
    (count,) = broadcast_shapes(len(shifts), len(axes))
    totals = [0] * x.ndim
    for i in range(count):
        totals[axes[i % len(axes)]] += shifts[i % len(shifts)]

    whole = [(slice(None), slice(None))]
    cuts = [total % extent if extent else 0 for total, extent in zip(totals, x.shape, strict=True)]
    halves = ([(slice(cut, None), slice(-cut)), (slice(cut), slice(-cut, None))] if cut else whole for cut in cuts)
    rolled = _empty_beside(x, x.shape, x.dtype)
    for block in itertools.product(*halves):
        rolled[tuple(to for to, _ in block)] = x[tuple(source for _, source in block)]
    return rolled


def tile(x: Array, repetitions: Integers, /) -> Array:
    """The whole array repeated that many times along each of the last dimensions."""
    counts = integers(repetitions)
    x = reshape(x, (1,) * (len(counts) - check_array(x).ndim) + x.shape, copy=all(n == 1 for n in counts) or None)
    for axis, count in enumerate(counts, x.ndim - len(counts)):
        if count != 1:
            x = repeat_along(x, axis, count, is_whole=True)
    return x


def repeat_along(x: Array, axis: int, count: int, *, is_whole: bool) -> Array:
    """Repeats the whole axis, or else each of its indices."""
    if count < 0:
        raise ValueError(f"nothing can be repeated {count} times")
    before, extent, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    pair = (count, extent) if is_whole else (extent, count)
    repeated = broadcast_to(expand_dims(x, axis + (not is_whole)), (*before, *pair, *after))
    return reshape(repeated, (*before, extent * count, *after), copy=True)
