"""Checks of the arguments that many functions take."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

from ._core import Array, AxisError

Integers: TypeAlias = int | Sequence[int]


def check_array(x: object) -> Array:
    if not isinstance(x, Array):
        raise TypeError(f"expected a heddle.Array, and not {type(x)}; convert it with heddle.asarray")
    return x


def integers(given: Any) -> tuple[int, ...]:
    is_several = isinstance(given, Sequence) or getattr(given, "ndim", 0) > 0
    return tuple(map(operator.index, given if is_several else [given]))


def check_axis(axis: int, rank: int) -> int:
    """Gives it counted from the start."""
    if not -rank <= operator.index(axis) < rank:
        raise AxisError(f"axis {axis} is out of bounds for an array of {rank} dimensions")
    return operator.index(axis) % rank


def check_axes(given: Integers, rank: int) -> tuple[int, ...]:
    axes = tuple(check_axis(axis, rank) for axis in integers(given))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is named twice in {given}")
    return axes


def axes_or_all(x: Array, given: Integers | None) -> tuple[int, ...]:
    rank = check_array(x).ndim
    return tuple(range(rank)) if given is None else check_axes(given, rank)


def choose(name: str, given: str, choices: Sequence[str]) -> int:
    word = str(given).strip().lower()
    if word not in choices:
        raise ValueError(f"{name} is {' or '.join(map(repr, choices))}, and not {given!r}")
    return choices.index(word)


def along(axis: int, index: int | slice | Array) -> tuple[int | slice | Array, ...]:
    """The subscript that applies an index to one axis."""
    return (*[slice(None)] * axis, index)
