"""The functions of `linalg` that LAPACK or cuSOLVER does the work of."""

from __future__ import annotations

import math
from typing import NamedTuple

from . import _core, _dtypes
from ._arguments import check_array, choose
from ._core import Array
from ._creation import arange, as_inexact, astype, empty, eye, tril, triu
from ._dtypes import DType, result_type
from ._manipulation import broadcast_shapes, broadcast_to, diagonal, roll

_CHOLESKY, _LU, _SOLVE, _QR, _EIGH, _EIG, _SVD = range(7)  # factoring
_FAULTS = {
    _CHOLESKY: "is not positive definite; add to its diagonal, or use eigh",
    _SOLVE: "is singular; pinv gives a solution of least squares",
}


class LinAlgError(ValueError):
    """A matrix is not square, singular, not positive definite or not finite, where that matters."""

    __module__ = "heddle.linalg"


def check_matrices(x: Array) -> Array:
    if check_array(x).ndim < 2:
        raise LinAlgError(f"the shape {x.shape} holds no matrices; they need two dimensions")
    return x


def check_square(x: Array) -> Array:
    if check_matrices(x).shape[-1] != x.shape[-2]:
        raise LinAlgError(f"the matrices of the shape {x.shape} must be square")
    return x


def _check_finite(x: Array) -> None:
    # Some builds of LAPACK iterate on such a matrix for ever.
    if not _core.isfinite(x).all():
        raise LinAlgError("the matrix has an infinity or a NaN; replace those first")


def _name_matrix(number: int, batch: tuple[int, ...]) -> str:
    index = tuple(number // math.prod(batch[d + 1 :]) % extent for d, extent in enumerate(batch))
    return f"the matrix at {index}" if batch else "the matrix"


def _factor(kind: int, x: Array, width: int = 0, *sides: Array) -> list[Array]:
    batch = x.shape[:-2]
    stacks = [each.reshape(-1, *each.shape[-2:]) for each in (x, *sides)]
    failed, results = _core.factor(kind, stacks[0], width, *stacks[1:])
    if failed >= 0:
        raise LinAlgError(f"{_name_matrix(failed, batch)} {_FAULTS.get(kind, 'did not converge; rescale it')}")
    return [each.reshape(batch + each.shape[1:]) for each in results]


def _empty_for(x: Array, *extents: int, dtype: DType | None = None) -> Array:
    return empty(x.shape[:-2] + extents, dtype=dtype or x.dtype, device=x.device, space=x.space)


def identities_for(x: Array, rows: int, columns: int) -> Array:
    made = _empty_for(x, rows, columns)
    made[...] = eye(rows, columns, dtype=x.dtype, device=x.device)
    return made


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The lower `L` of `x = L @ L.mT.conj()`, or the upper `U` of `x = U.mT.conj() @ U`. It reads only that half."""
    x = as_inexact(check_square(x))
    if upper:
        return cholesky(x.mT).mT
    return tril(_factor(_CHOLESKY, x)[0]) if x.size else x.copy()


def solve(x1: Array, x2: Array, /) -> Array:
    """The `X` of `x1 @ X = x2`. `x2` is a vector if it has one dimension. The batches are broadcast."""
    a, b = as_inexact(check_square(x1)), as_inexact(x2)
    b = b[:, None] if b.ndim == 1 else b
    if b.shape[-2:-1] != a.shape[-1:]:
        raise ValueError(f"solve cannot take the shapes {x1.shape} and {x2.shape}: they need as many rows")
    if a.dtype is not b.dtype or a.shape[:-2] != b.shape[:-2]:
        dtype, batch = result_type(a, b), broadcast_shapes(a.shape[:-2], b.shape[:-2])
        a, b = (broadcast_to(astype(each, dtype, copy=False), batch + each.shape[-2:]) for each in (a, b))
    solution = _factor(_SOLVE, a, 0, b)[0] if b.size else b.copy()
    return solution[..., 0] if x2.ndim == 1 else solution


def inv(x: Array, /) -> Array:
    """The inverse. To solve equations, `solve` is faster and more accurate."""
    x = as_inexact(check_square(x))
    return solve(x, eye(x.shape[-1], dtype=x.dtype, device=x.device))


def _determinant_factors(x: Array) -> Array:
    x = as_inexact(check_square(x))
    if not x.size:
        return _empty_for(x, x.shape[-1])
    both, pivots = _factor(_LU, x)
    pivoted = diagonal(both)
    return _core.where(pivots == arange(1, x.shape[-1] + 1, device=x.device), pivoted, -pivoted)


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def _sign_and_logarithm(factors: Array) -> SlogdetResult:
    is_singular = (factors == 0).any(-1)
    sign, logarithm = _core.sign(factors).prod(-1), _core.log(abs(factors)).sum(-1)
    return SlogdetResult(_core.where(is_singular, 0, sign), _core.where(is_singular, -math.inf, logarithm))


def slogdet(x: Array, /) -> SlogdetResult:
    """The determinant as a sign, and the logarithm of its magnitude. A singular matrix has 0 and -inf."""
    return _sign_and_logarithm(_determinant_factors(x))


def det(x: Array, /) -> Array:
    """The determinant. That of a large matrix easily overflows: see `slogdet`."""
    factors = _determinant_factors(x)
    # The plain product is the more accurate, if no part of it can leave the dtype's range.
    is_safe = abs(_core.log(abs(factors))).sum(-1) < -math.log(_dtypes.finfo(factors).smallest_normal)
    sign, logarithm = _sign_and_logarithm(factors)
    return _core.where(is_safe, factors.prod(-1), sign * _core.exp(logarithm))


class QRResult(NamedTuple):
    Q: Array
    R: Array


def qr(x: Array, /, *, mode: str = "reduced") -> QRResult:
    """`x = Q @ R`, with orthonormal columns in `Q` and an upper `R`. With 'complete', `Q` is square."""
    x = as_inexact(check_matrices(x))
    rows, columns = x.shape[-2:]
    width = rows if choose("mode", mode, ("reduced", "complete")) else min(rows, columns)
    if not x.size:
        return QRResult(identities_for(x, rows, width), _empty_for(x, width, columns))
    r, q = _factor(_QR, x, width)
    return QRResult(q, triu(r[..., :width, :]))


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


def _hermitian(x: Array, has_vectors: bool) -> list[Array]:
    x = as_inexact(check_square(x))
    if not x.size:
        return [_empty_for(x, x.shape[-1], dtype=_dtypes.finfo(x).dtype), x.copy()]
    if not _core.isfinite(x).all():
        x = tril(x)
        _check_finite(x)
    return _factor(_EIGH, x, x.shape[-1] if has_vectors else 0)


def eigh(x: Array, /) -> EighResult:
    """The ascending eigenvalues of a Hermitian matrix, and a column for each. It reads only the lower half."""
    return EighResult(*_hermitian(x, True))


def eigvalsh(x: Array, /) -> Array:
    """The eigenvalues of `eigh` alone."""
    return _hermitian(x, False)[0]


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


def _complex_of(real: Array, imaginary: Array) -> Array:
    made = astype(real, result_type(real, 1j))
    made.imag[...] = imaginary
    return made


def _general(x: Array, has_vectors: bool) -> list[Array]:
    x = as_inexact(check_square(x))
    side = x.shape[-1]
    if not x.size:
        return [_empty_for(x, *[side] * rank, dtype=result_type(x, 1j)) for rank in (1, 2)]
    _check_finite(x)
    results = _factor(_EIG, x, side if has_vectors else 0)
    if x.dtype.kind == "c":
        return results
    values = _complex_of(results[0][..., :side], results[0][..., side:])
    if not has_vectors:
        return [values]
    # A conjugate pair shares two columns: the real parts, and then the first one's imaginary parts.
    packed, is_first, is_second = results[1], values.imag[..., None, :] > 0, values.imag[..., None, :] < 0
    real = _core.where(is_second, roll(packed, 1, axis=-1), packed)
    imaginary = _core.where(is_first, roll(packed, -1, axis=-1), _core.where(is_second, -packed, 0))
    return [values, _complex_of(real, imaginary)]


def eig(x: Array, /) -> EigResult:
    """The eigenvalues of any square matrix, in no order, and a column for each. Both are complex."""
    return EigResult(*_general(x, True))


def eigvals(x: Array, /) -> Array:
    """The eigenvalues of `eig` alone."""
    return _general(x, False)[0]


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """`x = U @ diag(S) @ Vh`, with `S` descending. With `full_matrices`, `U` and `Vh` are square."""
    x = as_inexact(check_matrices(x))
    rows, columns = x.shape[-2:]
    if rows < columns:
        u, s, vh = svd(x.mT, full_matrices=full_matrices)
        return SVDResult(vh.mT, s, u.mT)
    width = rows if full_matrices else columns
    if not x.size:
        return SVDResult(identities_for(x, rows, width), svdvals(x), identities_for(x, columns, columns))
    _check_finite(x)
    s, u, vh = _factor(_SVD, x, width)
    return SVDResult(u, s, vh)


def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    x = as_inexact(check_matrices(x))
    if not x.size:
        return _empty_for(x, min(x.shape[-2:]), dtype=_dtypes.finfo(x).dtype)
    _check_finite(x)
    return _factor(_SVD, x.mT if x.shape[-2] < x.shape[-1] else x)[0]
