"""Counting values into bins."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from . import _core, _dtypes
from ._arguments import check_array
from ._core import Array
from ._creation import arange, asarray, astype, empty, linspace
from ._dtypes import result_type
from ._manipulation import concat
from ._searching import argsort, searchsorted, sort
from ._statistics import cumulative_sum, diff

_LONGEST_RUN = 1024  # that one work-item adds up


def _weigh(bins: Array, weights: Array, count: int) -> Array:
    """In sorted order, since atomic sums would differ from run to run."""
    if weights.dtype.kind == "c":
        totals = empty(count, dtype=weights.dtype, device=bins.device)
        totals.real[...], totals.imag[...] = _weigh(bins, weights.real, count), _weigh(bins, weights.imag, count)
        return totals
    order = argsort(bins)
    starts = searchsorted(bins[order], arange(count + 1, device=bins.device))
    if weights.dtype.kind != "f":
        running = cumulative_sum(weights[order], include_initial=True)
        return diff(running[starts])
    cuts = sort(concat([starts, arange(0, bins.size, _LONGEST_RUN, device=bins.device)]))
    return _core.sum_runs(_core.sum_runs(weights[order], cuts), searchsorted(cuts, starts))


def _flat_weights(weights: Array, x: Array) -> Array:
    if check_array(weights).shape != x.shape:
        raise ValueError(f"the weights need the shape {x.shape}, and have {weights.shape}")
    return weights.ravel()


def bincount(x: Array, /, weights: Array | None = None, minlength: int = 0) -> Array:
    """How often each integer from 0 on is in the vector, or the sum of its weights. It waits."""
    if check_array(x).dtype.kind not in "biu":
        raise TypeError(f"bincount takes integers, and not {x.dtype}; see histogram")
    bins = astype(x, _dtypes.int64, copy=False)
    if x.ndim != 1 or minlength < 0 or (x.size and bins.min() < 0):
        raise ValueError("bincount takes a vector and a minlength that have no negative values")
    count = max(int(bins.max()) + 1 if x.size else 0, operator.index(minlength))
    if weights is None:
        return _core.count_bins(bins, count)
    return _weigh(bins, astype(_flat_weights(weights, x), _dtypes.narrowed_for(x.device, _dtypes.float64)), count)


def _even_edges(x: Array, count: int, bounds: Sequence[float] | None) -> Array:
    if count < 1:
        raise ValueError(f"a histogram has at least 1 bin, and not {count}")
    low, high = map(float, bounds if bounds is not None else (x.min(), x.max()) if x.size else (0, 1))
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise ValueError(
            f"the range from {low} to {high} must be finite, and must not descend; pass another as `range`"
        )
    margin = 0.5 if low == high else 0
    edges = linspace(low - margin, high + margin, count + 1, dtype=result_type(x, 0.0), device=x.device)
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError(f"{edges.dtype} cannot tell {count} bins apart from {low} to {high}; use fewer")
    return edges


def _edges(x: Array, bins: int | Sequence[float] | Array, bounds: Sequence[float] | None) -> Array:
    if isinstance(bins, str):
        raise ValueError(f"bins is a number or a vector of edges, and not a rule such as {bins!r}")
    edges = asarray(bins, device=x.device, copy=True)
    if not edges.ndim:
        return _even_edges(x, operator.index(edges), bounds)
    if edges.ndim != 1 or edges.size < 2 or not (edges[:-1] <= edges[1:]).all():
        raise ValueError("the edges of bins must be a vector of at least two values, and must not descend")
    return edges


def histogram(
    a: Array,
    bins: int | Sequence[float] | Array = 10,
    range: Sequence[float] | None = None,
    density: bool | None = None,
    weights: Array | None = None,
) -> tuple[Array, Array]:
    """The count or weight in each bin, and the edges. A bin has its left edge, and the last one both. It waits."""
    if check_array(a).dtype.kind == "c":
        raise TypeError(f"histogram takes real numbers, and not {a.dtype}")
    x = a.ravel()
    edges = _edges(x, bins, range)
    count = edges.size - 1
    places = _core.where(x == edges[-1], count, searchsorted(edges, x, side="right"))
    places -= 1
    if weights is None:
        totals = _core.count_bins(places, count)
    else:
        totals = _weigh(places, _flat_weights(weights, a), count)
        totals = astype(totals, weights.dtype, copy=False) if weights.dtype.kind != "b" else totals
    if not density:
        return totals, edges
    return totals / astype(diff(edges), _dtypes.narrowed_for(x.device, _dtypes.float64)) / totals.sum(), edges
