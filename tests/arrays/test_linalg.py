import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import COMPLEX, FLOATS, check, on_host, scattered, seeds, shapes, twins

import heddle as xp
from heddle import linalg

inexact = pytest.mark.parametrize("dtype", FLOATS + COMPLEX)
batches = shapes(0, 2)
sides = st.sampled_from([3, 0, 1, 2, 5, 8, 9, 35])


def adjoint(a):
    return a.mT.conj()


def normal(random, shape, dtype):
    a = random.normal(size=shape) + 1j * random.normal(size=shape)
    return (a if dtype in COMPLEX else a.real).astype(dtype)


def regular(random, batch, side, dtype):
    """With singular values from 0.5 to 2, so that errors are not amplified."""
    left, right = (np.linalg.qr(normal(random, (*batch, side, side), dtype)).Q for _ in range(2))
    return (left * random.uniform(0.5, 2, side) @ right).astype(dtype)


def near(got, wanted):
    """Within a few last places of the greatest element, for each row or column that took part."""
    got, wanted = on_host(got) if isinstance(got, xp.Array) else got, np.asarray(wanted)
    assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype)
    bound = 16 * max((*wanted.shape, 4)) * np.finfo(wanted.dtype).eps * max(np.abs(wanted).max(initial=0), 1)
    np.testing.assert_allclose(got, wanted, rtol=0, atol=bound)


def check_orthonormal(q):
    near(adjoint(q) @ q, np.broadcast_to(np.eye(q.shape[-1], dtype=q.dtype), (*q.shape[:-2], q.shape[-1], q.shape[-1])))


@inexact
@given(random=seeds, batch=batches, extents=st.tuples(*[st.sampled_from([1, 2, 9, 33, 70, 131])] * 3))
def test_products_of_every_layout(dtype, random, batch, extents):
    rows, depth, columns = extents
    of_a, of_b = ([extent if random.random() < 0.7 else 1 for extent in batch] for _ in range(2))
    a, b = (normal(random, shape, dtype).round() for shape in ((*of_a, rows, depth), (*of_b, depth, columns)))
    x, y = scattered(random, a), scattered(random, b)
    check(x @ y, a @ b)
    check(x @ x.mT, a @ a.mT)
    check(y.mT @ y, b.mT @ b)


@inexact
def test_tiles_with_ragged_edges(dtype):
    random = np.random.default_rng(1)
    a, b = normal(random, (2, 130, 19), dtype).round(), normal(random, (19, 67), dtype).round()
    x, y = xp.asarray(a), xp.asarray(b)
    check(x @ y, a @ b)
    check(x.mT.copy().mT @ y.T.copy().T, a @ b)


@inexact
@given(random=seeds, batch=batches, side=sides, width=sides)
def test_solving(dtype, random, batch, side, width):
    a, b = regular(random, batch, side, dtype), normal(random, (side, width), dtype)
    x, y = scattered(random, a), scattered(random, b)
    near(linalg.solve(x, y), np.linalg.solve(a, b))
    near(linalg.solve(x, y.sum(1)), np.linalg.solve(a, b.sum(1)))
    near(linalg.inv(x), np.linalg.inv(a))
    for power in -2, 0, 1, 3:
        near(linalg.matrix_power(x, power), np.linalg.matrix_power(a, power))
    check(x, a)
    check(y, b)


@inexact
@given(random=seeds, batch=batches, side=sides)
def test_determinants(dtype, random, batch, side):
    a = regular(random, batch, side, dtype)
    x = scattered(random, a)
    check(linalg.det(x), np.linalg.det(a), ulps=16 * side)
    for got, wanted in zip(linalg.slogdet(x), np.linalg.slogdet(a), strict=True):
        check(got, wanted, ulps=16 * side, scale=np.ones_like(wanted))


def test_determinants_at_the_edges():
    check(linalg.det(xp.asarray([[0, 2], [4, 1]])), -8.0)
    check(linalg.det(xp.asarray(np.diag([1e200, 1e200, 1e-200, -1e-200]))), -1.0, ulps=4000)
    assert [each.item() for each in linalg.slogdet(xp.zeros((2, 2)))] == [0, -np.inf]
    check(linalg.det(xp.ones((3, 3), dtype=complex)), 0j)


@inexact
@given(random=seeds, batch=batches, side=sides)
def test_hermitian_matrices(dtype, random, batch, side):
    a = regular(random, batch, side, dtype)
    a = a @ adjoint(a)
    lower = scattered(random, np.where(np.tri(side, dtype=bool), a, np.nan))
    near(linalg.cholesky(lower), np.linalg.cholesky(a))
    near(linalg.cholesky(lower.mT.conj(), upper=True), np.linalg.cholesky(a, upper=True))
    values, vectors = map(on_host, linalg.eigh(lower))
    near(values, np.linalg.eigvalsh(a))
    near(linalg.eigvalsh(lower), values)
    near(a @ vectors, vectors * values[..., None, :])
    check_orthonormal(vectors)


@inexact
@given(random=seeds, batch=batches, side=sides)
def test_eigenvectors(dtype, random, batch, side):
    a = regular(random, batch, side, dtype)
    values, vectors = map(on_host, linalg.eig(scattered(random, a)))
    assert values.dtype == np.result_type(a, 1j)
    near(a @ vectors, vectors * values[..., None, :])
    near(np.linalg.norm(vectors, axis=-2), np.ones_like(values.real))
    alone = on_host(linalg.eigvals(scattered(random, a)))
    for power in 1, 2:
        near((alone**power).sum(-1) / 35, np.linalg.trace(np.linalg.matrix_power(a, power)).astype(alone.dtype) / 35)


@inexact
@given(random=seeds, batch=batches, rows=sides, columns=sides, is_full=st.booleans())
def test_qr_and_svd(dtype, random, batch, rows, columns, is_full):
    a = normal(random, (*batch, rows, columns), dtype)
    x, least, mode = scattered(random, a), min(rows, columns), "complete" if is_full else "reduced"
    q, r = map(on_host, linalg.qr(x, mode=mode))
    assert (q.shape, r.shape) == tuple(each.shape for each in np.linalg.qr(a, mode))
    np.testing.assert_array_equal(r, np.triu(r))
    near(q @ r, a)
    check_orthonormal(q)

    u, s, vh = map(on_host, linalg.svd(x, full_matrices=is_full))
    assert (u.shape, s.shape, vh.shape) == tuple(each.shape for each in np.linalg.svd(a, is_full))
    near(s, np.linalg.svdvals(a))
    near(linalg.svdvals(x), s)
    near(u[..., :least] * s[..., None, :] @ vh[..., :least, :], a)
    check_orthonormal(u)
    check_orthonormal(vh.mT)


@inexact
@given(random=seeds, batch=batches, rank=st.integers(0, 4))
def test_matrices_of_low_rank(dtype, random, batch, rank):
    a = regular(random, batch, 7, dtype)[..., :rank] @ regular(random, batch, 5, dtype)[..., :rank, :]
    x = scattered(random, a)
    check(linalg.matrix_rank(x), np.full(batch, rank))
    check(linalg.matrix_rank(x.mT, rtol=xp.ones(batch)), np.full(batch, 0))
    near(linalg.pinv(x, rtol=1e-3), np.linalg.pinv(a, rtol=1e-3))


@pytest.mark.parametrize("dtype", ["int16", *FLOATS, *COMPLEX])
@given(random=seeds, shape=shapes(2, 4, 1), keepdims=st.booleans())
def test_norms(dtype, random, shape, keepdims):
    a, x = twins(random, shape, dtype, special=False)
    for order in "fro", "nuc", 1, -1, 2, np.inf, -np.inf:
        near(
            linalg.matrix_norm(x, ord=order, keepdims=keepdims), np.linalg.matrix_norm(a, ord=order, keepdims=keepdims)
        )
    for order in 2, 1, 0, -1, 3, 0.5, np.inf, -np.inf:
        for axis in None, -1, (0, 1):
            options = {"ord": order, "axis": axis, "keepdims": keepdims}
            check(
                linalg.vector_norm(x, **options),
                np.linalg.vector_norm(a, **options).astype(np.linalg.norm(a).dtype),
                64,
            )


@given(random=seeds, shape=shapes(2), offset=st.integers(-4, 4))
def test_diagonals_and_small_products(random, shape, offset):
    a, x = twins(random, shape, "int32")
    check(linalg.diagonal(x, offset=offset), np.linalg.diagonal(a, offset=offset))
    check(linalg.trace(x, offset=offset), np.linalg.trace(a, offset=offset))
    check(linalg.outer(x.ravel()[:5], x.ravel()[-3:]), np.outer(a.ravel()[:5], a.ravel()[-3:]))
    (b, y), (c, z) = twins(random, (*shape, 3, 2), "int8"), twins(random, (3, 1), "float32", special=False)
    check(linalg.cross(y, z, axis=-2), np.linalg.cross(b, c, axis=-2))


@inexact
@pytest.mark.parametrize("side", [3, 9])
def test_a_bad_matrix_is_named(dtype, side):
    x = xp.asarray(np.broadcast_to(np.eye(side, dtype=dtype), (3, 3, side, side)), copy=True)
    x[1:, 2, 1, 1] = 0
    with pytest.raises(linalg.LinAlgError, match=r"matrix at \(1, 2\) is singular"):
        linalg.inv(x)
    with pytest.raises(linalg.LinAlgError, match="the matrix is singular"):
        linalg.solve(x[1, 2], xp.ones(side))
    with pytest.raises(linalg.LinAlgError, match=r"matrix at \(1, 2\) is not positive definite"):
        linalg.cholesky(x)
    with pytest.raises(linalg.LinAlgError, match="the matrix is not positive definite"):
        linalg.cholesky(-x[0, 0])


@inexact
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_what_is_not_finite_hangs_nothing(dtype, value):
    x = xp.eye(40, dtype=dtype)
    x[20, 3] = value
    for name in "eig", "eigh", "eigvals", "eigvalsh", "matrix_rank", "pinv", "svd", "svdvals":
        with pytest.raises(linalg.LinAlgError, match="an infinity or a NaN"):
            getattr(linalg, name)(x)
    assert not xp.isfinite(linalg.qr(x).R).all()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: linalg.inv(xp.ones((2, 3))), linalg.LinAlgError, r"\(2, 3\) must be square"),
        (lambda: linalg.svd(xp.ones(3)), linalg.LinAlgError, "two dimensions"),
        (lambda: linalg.solve(xp.eye(2), xp.ones(3)), ValueError, r"\(2, 2\) and \(3,\)"),
        (lambda: linalg.solve(xp.eye(2), xp.ones(())), ValueError, r"\(2, 2\) and \(\)"),
        (lambda: linalg.solve(xp.eye(2), xp.ones(2, device=xp.default_device().new_queue())), ValueError, "two queues"),
        (lambda: linalg.qr(xp.eye(2), mode="r"), ValueError, "'complete'"),
        (lambda: linalg.matrix_norm(xp.eye(2), ord=3), ValueError, "order 3"),
        (lambda: linalg.cross(xp.ones(2), xp.ones(2)), ValueError, "have 3"),
        (lambda: linalg.det([[1]]), TypeError, "asarray"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_threads_solve_at_once():
    matrices, results = regular(np.random.default_rng(1), (4,), 150, "float64"), {}
    threads = [
        threading.Thread(target=lambda i=i: results.update({i: linalg.inv(xp.asarray(matrices[i]))})) for i in range(4)
    ]
    for action in threading.Thread.start, threading.Thread.join:
        list(map(action, threads))
    near(xp.stack([results[i] for i in range(4)]), np.linalg.inv(matrices))
