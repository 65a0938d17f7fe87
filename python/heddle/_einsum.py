"""Einstein's summation, as a chain of matrix products."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from . import _statistics
from ._arguments import check_array
from ._core import Array
from ._creation import astype
from ._dtypes import result_type
from ._manipulation import permute_dims, strided

# A label is a letter or a number, or for a dimension of an ellipsis its place from the end, which is negative.
_Labels = list[Hashable]


class _Term(NamedTuple):
    array: Array
    labels: _Labels


def _parse_labels(text: str) -> _Labels:
    labels: _Labels = [... if letter == "\0" else letter for letter in text.replace("...", "\0")]
    for label in labels:
        if isinstance(label, str) and not (label.isascii() and label.isalpha()):
            raise ValueError(f"the subscripts {text!r} have {label!r}; use letters and '...'")
    return labels


def _parse(arguments: Sequence[Any]) -> tuple[Sequence[Array], list[_Labels], _Labels | None]:
    if not isinstance(arguments[0], str):
        lists = [list(each) for each in arguments[1::2]]
        if any(label is not ... and not (isinstance(label, int) and label >= 0) for label in itertools.chain(*lists)):
            raise ValueError("a list of subscripts has integers from 0 on, and '...'")
        return arguments[:-1:2], lists, list(arguments[-1]) if len(arguments) % 2 else None
    inputs, arrow, output = "".join(arguments[0].split()).partition("->")
    return arguments[1:], [_parse_labels(each) for each in inputs.split(",")], _parse_labels(output) if arrow else None


def _expand_ellipsis(labels: _Labels, count: int) -> _Labels:
    if ... not in labels:
        return labels
    if labels.count(...) > 1:
        raise ValueError("subscripts have at most one '...' for each array")
    at = labels.index(...)
    return [*labels[:at], *range(-count, 0), *labels[at + 1 :]]


def _term(x: Array, given: _Labels) -> _Term:
    """With a repeated label's diagonal taken."""
    labels = _expand_ellipsis(given, check_array(x).ndim - len(given) + 1)
    if len(labels) != x.ndim:
        raise ValueError(f"an array of shape {x.shape} cannot have {len(labels)} subscripts")
    extents: dict[Hashable, int] = {}
    strides = dict.fromkeys(labels, 0)
    for label, extent, stride in zip(labels, x.shape, x.strides, strict=True):
        if extents.setdefault(label, extent) != extent:
            raise ValueError(f"the shape {x.shape} has two extents for the subscript {label!r}")
        strides[label] += stride
    return _Term(strided(x, list(extents.values()), list(strides.values())), list(extents))


def _find_extents(terms: list[_Term]) -> dict[Hashable, int]:
    extents: dict[Hashable, int] = {}
    for term in terms:
        for label, extent in zip(term.labels, term.array.shape, strict=True):
            if extents.get(label, 1) == 1:
                extents[label] = extent
            if extent not in (1, extents[label]):
                shapes = " ".join(str(each.array.shape) for each in terms)
                raise ValueError(f"the shapes {shapes} could not be broadcast together by their subscripts")
    return extents


def _find_output(inputs: list[_Labels], given: _Labels | None, extents: dict[Hashable, int]) -> _Labels:
    unnamed = sum(isinstance(label, int) and label < 0 for label in extents)
    if given is None:
        counts = Counter[Any](label for label in itertools.chain(*inputs) if label is not ...)
        given = [..., *sorted(label for label, count in counts.items() if count == 1)]
    if unnamed and ... not in given:
        raise ValueError("the output needs '...', since an operand has dimensions there")
    output = _expand_ellipsis(given, unnamed)
    if len(set(output)) < len(output) or not set(output) <= set(extents):
        raise ValueError(f"each of the output's subscripts must be an operand's, and stand once, unlike in {given}")
    return output


def _keeping(term: _Term, wanted: set[Hashable]) -> _Term:
    axes = [d for d, label in enumerate(term.labels) if label not in wanted]
    summed = _statistics.sum(term.array, axis=axes, dtype=term.array.dtype) if axes else term.array
    return _Term(summed, [label for label in term.labels if label in wanted])


def _grouped(term: _Term, groups: Sequence[_Labels], extents: dict[Hashable, int]) -> Array:
    turned = permute_dims(term.array, [term.labels.index(label) for label in itertools.chain(*groups)])
    return turned.reshape([math.prod(extents[label] for label in group) for group in groups])


def _contract(a: _Term, b: _Term, wanted: set[Hashable], extents: dict[Hashable, int]) -> _Term:
    a, b = _keeping(a, wanted.union(b.labels)), _keeping(b, wanted.union(a.labels))
    batch = [label for label in a.labels if label in b.labels and label in wanted]
    summed = [label for label in a.labels if label not in wanted]
    rows, columns = ([label for label in own.labels if label not in batch + summed] for own in (a, b))
    left, right = _grouped(a, (batch, rows, summed), extents), _grouped(b, (batch, summed, columns), extents)
    labels = batch + rows + columns
    return _Term((left @ right if summed else left * right).reshape([extents[label] for label in labels]), labels)


def _contract_smallest(terms: list[_Term], output: _Labels, extents: dict[Hashable, int]) -> list[_Term]:
    """Takes the pair whose result is smallest."""

    def wanted_after(pair: tuple[int, int]) -> set[Hashable]:
        return set(output).union(*(term.labels for i, term in enumerate(terms) if i not in pair))

    def size_after(pair: tuple[int, int]) -> int:
        return math.prod(
            extents[label] for label in wanted_after(pair) & {*terms[pair[0]].labels, *terms[pair[1]].labels}
        )

    pair = min(itertools.combinations(range(len(terms)), 2), key=size_after)
    product = _contract(terms[pair[0]], terms[pair[1]], wanted_after(pair), extents)
    return [product, *(term for i, term in enumerate(terms) if i not in pair)]


def _without_broadcasts(term: _Term, extents: dict[Hashable, int]) -> _Term:
    labels = [label for label, extent in zip(term.labels, term.array.shape, strict=True) if extent == extents[label]]
    return _Term(term.array.reshape([extents[label] for label in labels]), labels)


def einsum(*operands: Any, optimize: object = True) -> Array:
    """NumPy's `einsum("ij,jk->ik", a, b)`, or its form with lists. It gives a new array, and always picks the order."""
    if len(operands) < 2:
        raise ValueError("einsum needs subscripts, and at least one array")
    arrays, inputs, given_output = _parse(operands)
    if len(arrays) != len(inputs):
        raise ValueError(f"there are subscripts for {len(inputs)} arrays, and {len(arrays)} arrays")
    dtype = result_type(*map(check_array, arrays))
    terms = [_term(astype(x, dtype, copy=False), labels) for x, labels in zip(arrays, inputs, strict=True)]
    extents = _find_extents(terms)
    output = _find_output(inputs, given_output, extents)
    terms = [_without_broadcasts(term, extents) for term in terms]
    while len(terms) > 1:
        terms = _contract_smallest(terms, output, extents)
    result = _grouped(_keeping(terms[0], set(output)), [[label] for label in output], extents)
    return result if result.writeable else result.copy()
