"""NumPy's statistics beyond the standard: those that skip NaN, those of order, and covariance."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from . import _core, _dtypes, _statistics
from ._arguments import Integers, axes_or_all, check_array, choose
from ._core import Array
from ._creation import as_inexact, asarray, astype, full
from ._dtypes import DTypeLike, narrowed_for, result_type
from ._manipulation import concat, expand_dims, moveaxis
from ._searching import sort


def nansum(a: Array, axis: Integers | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """`sum`, with NaN counted as 0."""
    terms = _core.where(_core.isnan(a), 0, a) if check_array(a).dtype.kind in "fc" else a
    return _statistics.sum(terms, axis=axis, dtype=dtype, keepdims=keepdims)


def nanmean(a: Array, axis: Integers | None = None, dtype: DTypeLike | None = None, *, keepdims: bool = False) -> Array:
    """`mean` of the elements that are not NaN, or NaN where there are none."""
    totals = nansum(as_inexact(a), axis, dtype, keepdims=keepdims)
    totals /= astype(_statistics.sum(a == a, axis=axis, keepdims=keepdims), _dtypes.finfo(totals).dtype)
    return totals


def _extreme(reduce: Callable[..., Array], never: float, x: Array, axis: Integers | None, keepdims: bool) -> Array:
    if check_array(x).dtype.kind != "f":
        return reduce(x, axis=axis, keepdims=keepdims)
    is_nan = _core.isnan(x)
    found = reduce(_core.where(is_nan, never, x), axis=axis, keepdims=keepdims)
    return _core.where(is_nan.all(axis, keepdims=keepdims), math.nan, found)


def nanmin(a: Array, axis: Integers | None = None, *, keepdims: bool = False) -> Array:
    """`min` of the elements that are not NaN, or NaN where there are none."""
    return _extreme(_statistics.min, math.inf, a, axis, keepdims)


def nanmax(a: Array, axis: Integers | None = None, *, keepdims: bool = False) -> Array:
    """`max` of the elements that are not NaN, or NaN where there are none."""
    return _extreme(_statistics.max, -math.inf, a, axis, keepdims)


def _sorted_lines(x: Array, axis: Integers | None, keepdims: bool) -> Array:
    """With the axes joined into a last one. An empty line has one NaN instead."""
    axes = axes_or_all(x, axis)
    if x.dtype.kind == "c":
        raise TypeError(f"{x.dtype} has no order to take a middle of; take the real parts or the magnitudes")
    kept, length = [extent for d, extent in enumerate(x.shape) if d not in axes], math.prod(x.shape[d] for d in axes)
    if length:
        lines = sort(moveaxis(x, axes, range(-len(axes), 0)).reshape([*kept, length]))
    else:
        lines = full([*kept, 1], math.nan, dtype=as_inexact(x).dtype, device=x.device)
    return expand_dims(lines, axes) if keepdims else lines


def _unless_nan(lines: Array, value: Array) -> Array:
    return _core.where(_core.isnan(lines[..., -1]), lines[..., -1], value) if lines.dtype.kind == "f" else value


def median(a: Array, axis: Integers | None = None, *, keepdims: bool = False) -> Array:
    """The middle element over those axes or over all, or the mean of the middle two. NaN wins."""
    lines = _sorted_lines(a, axis, keepdims)
    length = lines.shape[-1]
    return _unless_nan(lines, lines[..., (length - 1) // 2 : length // 2 + 1].mean(-1))


_METHODS = ("linear", "midpoint", "lower", "higher", "nearest")
_ROUNDINGS: dict[str, Callable[[float], int]] = {"lower": math.floor, "higher": math.ceil, "nearest": round}


def _between(lines: Array, places: list[float], method: str) -> Array:
    """The values at those places of each line, along a new first axis."""

    def at(rounding: Callable[[float], int]) -> Array:
        return moveaxis(lines[..., asarray(list(map(rounding, places)), dtype=int, device=lines.device)], -1, 0)

    if method in _ROUNDINGS:
        return at(_ROUNDINGS[method])
    below, above = as_inexact(at(math.floor)), as_inexact(at(math.ceil))
    shares = [place % 1 if method == "linear" else 0.5 for place in places]
    share = asarray(shares, dtype=below.dtype, device=lines.device).reshape([len(places), *[1] * (lines.ndim - 1)])
    # From the nearer end, so that the result neither passes the other nor falls as the place rises.
    value = _core.where(share < 0.5, below + (above - below) * share, above - (above - below) * (1 - share))
    return _core.where(below == above, below, value)


def percentile(
    a: Array,
    q: float | Sequence[float] | Array,
    axis: Integers | None = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
) -> Array:
    """The value below which `q` percent lie, over those axes or all. The dimensions of `q` come first. NaN wins."""
    method, wanted = _METHODS[choose("method", method, _METHODS)], asarray(q, device="cpu")
    percents = wanted.ravel().tolist()
    if not all(0 <= each <= 100 for each in percents):
        raise ValueError(f"a percentile is from 0 to 100, unlike in {q}")
    lines = _sorted_lines(a, axis, keepdims)
    values = _between(lines, [each / 100 * (lines.shape[-1] - 1) for each in percents], method)
    return _unless_nan(lines, values).reshape(wanted.shape + lines.shape[:-1])


def _variables(x: Array, has_rows: bool) -> Array:
    if check_array(x).ndim > 2:
        raise ValueError(f"cov takes a vector or a matrix, and not the shape {x.shape}")
    return x.reshape(1, x.size) if x.ndim < 2 else x if has_rows else x.T


def _check_weights(name: str, weights: Array, count: int) -> Array:
    if check_array(weights).shape != (count,) or (weights < 0).any():
        raise ValueError(f"{name} must have the shape {(count,)} and no negative value; its shape is {weights.shape}")
    return weights


def cov(
    m: Array,
    y: Array | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Array | None = None,
    aweights: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """NumPy's covariance matrix. Each row of `m` and `y` is a variable, or without `rowvar` each column."""
    x = _variables(m, rowvar) if y is None else concat([_variables(m, rowvar), _variables(y, rowvar)])
    x = astype(x, dtype or narrowed_for(x.device, result_type(x, _dtypes.float64)), copy=False)
    count, lost = x.shape[1], int(not bias) if ddof is None else ddof
    if fweights is None and aweights is None:
        weighted = x = x - x.mean(1, keepdims=True)
        freedom = float(count - lost)
    else:
        weights = full(count, 1, dtype=_dtypes.finfo(x).dtype, device=x.device)
        for name, given in {"fweights": fweights, "aweights": aweights}.items():
            weights *= 1 if given is None else _check_weights(name, given, count)
        total = weights.sum()
        x = x - (x * weights).sum(1, keepdims=True) / total
        weighted = x * weights
        freedom = float(total - lost * (1 if aweights is None else (weights * aweights).sum() / total))
    products = weighted @ (_core.conj(x) if x.dtype.kind == "c" else x).T
    products /= max(freedom, 0)
    return products.squeeze()
