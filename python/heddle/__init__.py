"""Arrays of the Python Array API standard, on CPUs and on NVIDIA, AMD and Intel GPUs: `import heddle as xp`."""

# ruff: noqa: I001, RUF022
# fmt: off
from math import e, inf, nan, pi

from . import _core, _dtypes, _libraries, _methods, fft, linalg, random
from ._core import (
    Array, AxisError, Device, abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert,
    bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, conj, copysign, cos, cosh, divide, equal,
    exp, expm1, floor, floor_divide, greater, greater_equal, hypot, imag, isfinite, isinf, isnan, less, less_equal, log,
    log10, log1p, log2, logaddexp, logical_and, logical_not, logical_or, logical_xor, maximum, minimum, multiply,
    negative, nextafter, not_equal, positive, pow, real, reciprocal, remainder, round, sign, signbit, sin, sinh, sqrt,
    square, subtract, tan, tanh, trunc, where,
)
from ._creation import (
    arange, asarray, astype, empty, empty_like, eye, full, full_like, linspace, meshgrid, ones, ones_like, tril, triu,
    zeros, zeros_like,
)
from ._devices import Timer, __array_namespace_info__, default_device, devices
from ._dtypes import (
    DType, can_cast, complex64, complex128, finfo, float32, float64, iinfo, int8, int16, int32, int64, isdtype,
    result_type, uint8, uint16, uint32, uint64,
)
from ._einsum import einsum
from ._exchange import from_dlpack
from ._files import load, save
from ._histograms import bincount, histogram
from ._kernels import load_kernels
from ._libraries import show_config
from ._linear_algebra import dot, matmul, tensordot, vecdot
from ._manipulation import (
    broadcast_arrays, broadcast_shapes, broadcast_to, concat, expand_dims, flip, matrix_transpose, moveaxis,
    permute_dims, reshape, roll, squeeze, stack, tile, unstack,
)
from ._searching import (
    argsort, isin, nonzero, repeat, searchsorted, sort, take, take_along_axis, unique_all, unique_counts,
    unique_inverse, unique_values,
)
from ._signals import allclose, convolve, interp, isclose, pad
from ._statistics import (
    all, any, argmax, argmin, clip, count_nonzero, cumulative_prod, cumulative_sum, diff, max, mean, min, prod, std,
    sum, var,
)
from ._summaries import cov, median, nanmax, nanmean, nanmin, nansum, percentile

__all__ = [
    "Array", "AxisError", "DType", "Device", "Timer", "__array_namespace_info__", "abs", "acos", "acosh", "add", "all",
    "allclose", "any", "arange", "argmax", "argmin", "argsort", "asarray", "asin", "asinh", "astype", "atan", "atan2",
    "atanh", "bincount", "bitwise_and", "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "bool", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "can_cast", "ceil", "clip",
    "complex128", "complex64", "concat", "conj", "convolve", "copysign", "cos", "cosh", "count_nonzero", "cov",
    "cumulative_prod", "cumulative_sum", "default_device", "devices", "diff", "divide", "dot", "e", "einsum", "empty",
    "empty_like", "equal", "exp", "expand_dims", "expm1", "eye", "fft", "finfo", "flip", "float32", "float64", "floor",
    "floor_divide", "from_dlpack", "full", "full_like", "greater", "greater_equal", "histogram", "hypot", "iinfo",
    "imag", "inf", "int16", "int32", "int64", "int8", "interp", "isclose", "isdtype", "isfinite", "isin", "isinf",
    "isnan", "less", "less_equal", "linalg", "linspace", "load", "load_kernels", "log", "log10", "log1p", "log2",
    "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor", "matmul", "matrix_transpose", "max",
    "maximum", "mean", "median", "meshgrid", "min", "minimum", "moveaxis", "multiply", "nan", "nanmax", "nanmean",
    "nanmin", "nansum", "negative", "newaxis", "nextafter", "nonzero", "not_equal", "ones", "ones_like", "pad",
    "percentile", "permute_dims", "pi", "positive", "pow", "prod", "random", "real", "reciprocal", "remainder",
    "repeat", "reshape", "result_type", "roll", "round", "save", "searchsorted", "show_config", "sign", "signbit",
    "sin", "sinh", "sort", "sqrt", "square", "squeeze", "stack", "std", "subtract", "sum", "take", "take_along_axis",
    "tan", "tanh", "tensordot", "tile", "tril", "triu", "trunc", "uint16", "uint32", "uint64", "uint8", "unique_all",
    "unique_counts", "unique_inverse", "unique_values", "unstack", "var", "vecdot", "where", "zeros", "zeros_like",
]
# fmt: on

__version__ = _core.VERSION
__array_api_version__ = _methods.API_VERSIONS[-1]

bool = _dtypes.bool_
newaxis = None

_core.link_package(_dtypes.ALL, asarray)
_methods.add_methods()
_libraries.search_packages()
