"""repr and str, as NumPy has them with its default options."""

from __future__ import annotations

import array
import math
from collections.abc import Callable, Iterator
from typing import Any

from . import _dtypes
from ._arguments import along
from ._core import Array
from ._manipulation import concat, reshape

_WIDTH, _MOST_ELEMENTS, _EDGE, _PRECISION = 75, 1000, 3, 8


def _shortest(value: float, is_single: bool) -> float:
    """The number of fewest digits that is `value` in its own dtype."""
    if not is_single or not math.isfinite(value):
        return value
    candidates = (float(f"{value:.{digits}e}") for digits in range(9))
    return next(each for each in candidates if array.array("f", [each])[0] == value)


def _float_format(values: list[float], is_single: bool, sign: str = "") -> Callable[[float], str]:
    """One that lines the values up."""
    sizes = [abs(value) for value in values if value and math.isfinite(value)]
    is_scientific = bool(sizes) and (
        max(sizes) >= (1e6 if is_single else 1e8) or min(sizes) < 1e-4 or max(sizes) / min(sizes) > 1000
    )

    def parts(value: float) -> tuple[str, str, str]:
        form, short = f"{sign}.{_PRECISION}{'e' if is_scientific else 'f'}", _shortest(value, is_single)
        whole, _, rest = format(short if float(format(short, form)) == short else value, form).partition(".")
        fraction, _, exponent = rest.partition("e")
        return whole, fraction.rstrip("0"), exponent

    finite = [parts(value) for value in values if math.isfinite(value)]
    left, right, exponents = (max((len(each[i]) for each in finite), default=0) for i in range(3))
    after = 1 + right + (exponents + 1 if is_scientific else 0)
    width = max([left + after, *(len(f"{value:{sign}}") for value in values if not math.isfinite(value))])

    def spell(value: float) -> str:
        if not math.isfinite(value):
            return f"{value:{sign}}".rjust(width)
        if is_scientific:
            digits, _, exponent = f"{value:{sign}#.{right}e}".partition("e")
            return f"{digits}e{exponent[0]}{exponent[1:].zfill(exponents - 1)}".rjust(width)
        whole, fraction, _ = parts(value)
        return f"{whole}.{fraction.ljust(right)}".rjust(width)

    return spell


def _words(values: list[Any], x: Array) -> list[str]:
    is_single = x.dtype in (_dtypes.float32, _dtypes.complex64)
    if x.dtype.kind == "f":
        return list(map(_float_format(values, is_single), values))
    if x.dtype.kind == "c":
        real = _float_format([value.real for value in values], is_single)
        imaginary = _float_format([value.imag for value in values], is_single, "+")
        ends = (imaginary(value.imag) for value in values)
        return [real(z.real) + f"{end.rstrip()}j".ljust(len(end) + 1) for z, end in zip(values, ends, strict=True)]
    width = len("False") if x.dtype.kind == "b" and x.ndim else max(len(str(value)) for value in values)
    return [str(value).rjust(width) for value in values]


def _line(words: list[str], indent: int, width: int, separator: str) -> str:
    lines = [""]
    for word in words:
        if lines[-1] and indent + len(lines[-1]) + len(word) >= width:
            lines.append("")
        lines[-1] += word + separator
    lines[-1] = lines[-1].removesuffix(separator)
    return ("\n" + " " * indent).join([*map(str.rstrip, lines[:-1]), lines[-1]])


def _block(words: Iterator[str], shape: tuple[int, ...], is_cut: bool, indent: int, width: int, separator: str) -> str:
    if not shape:
        return next(words)
    has_gap = is_cut and shape[0] > 2 * _EDGE
    items = [
        _block(words, shape[1:], is_cut, indent + 1, width - 1, separator)
        for _ in range(2 * _EDGE if has_gap else shape[0])
    ]
    if has_gap:
        items.insert(_EDGE, "...")
    if len(shape) == 1:
        return f"[{_line(items, indent + 1, width, separator)}]"
    between = separator.rstrip() + "\n" * (len(shape) - 1) + " " * (indent + 1)
    return f"[{between.join(items)}]"


def _body(x: Array, indent: int, width: int, separator: str) -> str:
    """Only the elements that are shown leave the device."""
    if not x.size:
        return "[]"
    shown, is_cut = x, x.size > _MOST_ELEMENTS
    for axis in (axis for axis, extent in enumerate(x.shape) if is_cut and extent > 2 * _EDGE):
        shown = concat([shown[along(axis, slice(_EDGE))], shown[along(axis, slice(-_EDGE, None))]], axis=axis)
    return _block(iter(_words(reshape(shown, -1).tolist(), x)), x.shape, is_cut, indent, width, separator)


def as_repr(x: Array) -> str:
    opening = "Array("
    notes = [f"shape={x.shape}"] if x.size > _MOST_ELEMENTS or (not x.size and x.ndim > 1) else []
    if not x.size or x.dtype not in (_dtypes.bool_, _dtypes.int64, _dtypes.float64, _dtypes.complex128):
        notes.append(f"dtype={x.dtype}")
    if x.device.backend != "cpu":
        notes.append(f"device='{x.device.id}'")
    text = opening + _body(x, len(opening), _WIDTH - 1, ", ")
    if not notes:
        return text + ")"
    closing = ", ".join(notes) + ")"
    fits = len(text.rpartition("\n")[2]) + len(", ") + len(closing) <= _WIDTH
    return text + (", " if fits else ",\n" + " " * len(opening)) + closing


def as_str(x: Array) -> str:
    if x.ndim:
        return _body(x, 0, _WIDTH, " ")
    value = x.item()
    if x.dtype is _dtypes.complex64:
        return str(complex(_shortest(value.real, True), _shortest(value.imag, True)))
    return str(_shortest(value, True) if x.dtype is _dtypes.float32 else value)
