"""The functions that come from NumPy, beside NumPy's."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import COMPLEX, DTYPES, FLOATS, REALS, check, on_host, scattered, seeds, shapes, twins

import heddle as xp

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SOME = ["int16", "float32", "float64"]


def some_axes(random, rank):
    return None if random.random() < 0.3 else tuple(random.permutation(rank)[: random.integers(rank + 1)].tolist())


def whole_twins(random, shape, dtype):
    a = random.integers(-3, 4, shape).astype(dtype)
    return a, scattered(random, a)


@pytest.mark.parametrize("name", ["add", "greater", "maximum", "subtract", "square", "isnan", "abs", "real", "floor"])
@given(random=seeds, shape=shapes(), dtypes=st.tuples(*[st.sampled_from(["int8", "int32", *FLOATS])] * 2))
def test_out(name, random, shape, dtypes):
    count = 2 if name in ("add", "greater", "maximum", "subtract") else 1
    inputs = [twins(random, shape[random.integers(len(shape) + 1) :], dtypes[0]) for _ in range(count)]
    wanted, out = twins(random, shape, dtypes[1])
    result = np.asarray(getattr(np, name)(*(a for a, _ in inputs)))
    if not np.can_cast(result.dtype, wanted.dtype, "same_kind"):
        with pytest.raises(TypeError, match="cannot take in place"):
            getattr(xp, name)(*(x for _, x in inputs), out=out)
    else:
        assert getattr(xp, name)(*(x for _, x in inputs), out=out) is out
        wanted[...] = result
    check(out, wanted)


def test_out_may_overlap_an_operand():
    a, x = np.arange(5000.0), xp.arange(5000.0)
    for m, each in (np, a), (xp, x):
        m.negative(each[:-1], out=each[1:])
        m.subtract(1, each[::-1], each)
        m.square(each, out=each)
        m.clip(each, 4, 1e6, out=each)
        m.less(each[1:], each[:-1], out=each[1:])
    check(x, a)


@given(random=seeds, ranks=st.tuples(st.integers(0, 3), st.integers(0, 3)), dtype=st.sampled_from(SOME + COMPLEX))
def test_dot(random, ranks, dtype):
    a, x = whole_twins(random, (2, 5, 3)[3 - ranks[0] :], dtype)
    b, y = whole_twins(random, [(), (3,), (3, 4), (2, 3, 4)][ranks[1]], dtype)
    check(xp.dot(x, y), np.dot(a, b))
    check(x.dot(2), a * 2)


@given(random=seeds, dtype=st.sampled_from(["bool", *SOME, "complex64"]), count=st.integers(1, 4))
def test_einsum(random, dtype, count):
    extents = dict(zip("abcDE", random.choice([0, 1, 2, 2, 3, 3, 4], 5).tolist(), strict=True))
    for _ in range(4):
        labels = ["".join(random.choice(list(extents), random.integers(4))) for _ in range(count)]
        batches = [[(), (), (2,), (3, 1)][random.integers(4)] for _ in labels]
        operands = [
            whole_twins(random, (*batch, *map(extents.get, each)), dtype)
            for each, batch in zip(labels, batches, strict=True)
        ]
        subscripts = ", ".join("..." + each for each in labels)
        if random.random() < 0.7:
            subscripts += (
                " -> "
                + "".join(label for label in random.permutation(sorted(set("".join(labels)))) if random.random() < 0.5)
                + "..."
            )
        check(xp.einsum(subscripts, *(x for _, x in operands)), np.einsum(subscripts, *(a for a, _ in operands)))


def test_einsum_with_lists_and_broadcasts():
    a, b = np.arange(6).reshape(2, 3), np.arange(4).reshape(1, 4)
    x, y = xp.asarray(a), xp.asarray(b)
    check(xp.einsum(x, [5, 1], y, [1, 0]), np.einsum(a, [5, 1], b, [1, 0]))
    check(xp.einsum(x, [0, ...], [..., 0]), a.T)
    xp.einsum("ij", x)[...] = 0
    check(x, np.arange(6).reshape(2, 3))


@given(
    random=seeds,
    length=st.sampled_from([0, 1, 50, 40_000]),
    most=st.sampled_from([1, 7, 3000]),
    least=st.integers(0, 9),
)
def test_bincount(random, length, most, least):
    a = random.integers(most, size=length, dtype="int16")
    weights, y = whole_twins(random, length, "float32")
    check(xp.bincount(scattered(random, a), minlength=least), np.bincount(a, minlength=least))
    check(xp.bincount(xp.asarray(a), y, least), np.bincount(a, weights, least).astype(float))


@given(
    random=seeds, shape=shapes(), dtype=st.sampled_from(SOME), bins=st.sampled_from([1, 4, 10, [-3, -1, -1, 0.5, 4]])
)
def test_histogram(random, shape, dtype, bins):
    a, x = twins(random, shape, dtype, special=False)
    for bounds in None, (-2, 3):
        got, edges = xp.histogram(x, bins, bounds)
        check(edges, np.histogram(a, bins, bounds)[1], ulps=2, scale=np.abs(on_host(edges)).max())
        check(got, np.histogram(a, on_host(edges))[0])
    for kind in "int32", "float32", "complex128":
        weights, y = whole_twins(random, shape, kind)
        check(xp.histogram(x, edges, weights=y)[0], np.histogram(a, on_host(edges), weights=weights)[0])
    check(xp.histogram(x, edges, density=True)[0], np.histogram(a, on_host(edges), density=True)[0], ulps=2)


def test_a_histogram_leaves_out_what_is_beyond_it():
    check(xp.histogram(xp.asarray([np.nan, -np.inf, 0, 1, 2, np.inf]), 2, (0, 2))[0], [1, 2])


@given(random=seeds, shape=shapes(0, 4, 1), dtype=st.sampled_from(SOME), keepdims=st.booleans())
def test_skipping_nan(random, shape, dtype, keepdims):
    a = whole_twins(random, shape, dtype)[0]
    a = np.where(random.random(shape) < 0.4, np.nan, a) if dtype in FLOATS else a
    x, axis = scattered(random, a), some_axes(random, a.ndim)
    for name in "nansum", "nanmean", "nanmin", "nanmax":
        check(getattr(xp, name)(x, axis, keepdims=keepdims), getattr(np, name)(a, axis, keepdims=keepdims), ulps=1)


@given(random=seeds, shape=shapes(1, 4, 1), dtype=st.sampled_from(SOME), keepdims=st.booleans())
def test_medians_and_percentiles(random, shape, dtype, keepdims):
    a = twins(random, shape, dtype, special=False)[0]
    a = np.where(random.random(shape) < 0.03, np.nan, a) if dtype in FLOATS else a
    x, axis = scattered(random, a), some_axes(random, a.ndim) or None
    check(xp.median(x, axis, keepdims=keepdims), np.median(a, axis, keepdims=keepdims))
    for method in "linear", "lower", "higher", "nearest", "midpoint":
        for q in 37.5, [[0, 25], [50, 100]]:
            got, wanted = (
                m.percentile(each, q, axis, method=method, keepdims=keepdims) for m, each in ((xp, x), (np, a))
            )
            check(got, wanted.astype(dtype) if dtype in FLOATS else wanted, ulps=2, scale=np.full(wanted.shape, 10))


def test_medians_and_percentiles_at_the_edges():
    check(xp.median(xp.zeros((2, 0)), 1), [np.nan, np.nan])
    check(xp.percentile(xp.asarray([1, 2, np.inf]), [0, 50, 100]), [1, 2, np.inf])
    check(xp.percentile(xp.asarray([-100, 100], dtype=xp.int8), 75), 50.0)


@given(random=seeds, shape=shapes(), dtype=st.sampled_from(DTYPES), equal_nan=st.booleans())
def test_isclose(random, shape, dtype, equal_nan):
    (a, x), (b, y) = twins(random, shape, dtype), twins(random, shape[1:], dtype)
    for (first, second), (left, right) in [((a, b), (x, y)), ((a, a), (x, x)), ((a, 2), (x, 2)), ((0.5, b), (0.5, y))]:
        check(xp.isclose(left, right, 0.3, 0.1, equal_nan), np.isclose(first, second, 0.3, 0.1, equal_nan))
        assert xp.allclose(left, right, equal_nan=equal_nan) is np.allclose(first, second, equal_nan=equal_nan)


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric", "wrap"])
@given(random=seeds, shape=shapes(1, 3, 1), dtype=st.sampled_from(REALS))
def test_pad(mode, random, shape, dtype):
    a, x = twins(random, shape, dtype)
    for widths in 2, (0, 1), random.integers(12, size=(a.ndim, 2)).tolist():
        options = {"constant_values": random.integers(9, size=(a.ndim, 2)).tolist()} if mode == "constant" else {}
        check(xp.pad(x, widths, mode, **options), np.pad(a, widths, mode, **options))


@given(random=seeds, shape=shapes(), count=st.integers(2, 6), dtype=st.sampled_from(SOME))
def test_interp(random, shape, count, dtype):
    (a, x), (values, y) = twins(random, shape, dtype), twins(random, count, dtype)
    points = np.sort(random.choice(np.arange(-4, 4, 0.5), count, replace=False))
    for options in {}, {"left": 7, "right": -7}, {"period": 9}:
        wanted = np.interp(a, points, values, **options)
        check(xp.interp(x, xp.asarray(points), y, **options), wanted, ulps=1)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@given(random=seeds, lengths=st.tuples(*[st.sampled_from([1, 2, 3, 8, 300])] * 2), dtype=st.sampled_from(DTYPES))
def test_convolve(mode, random, lengths, dtype):
    (a, x), (v, y) = (whole_twins(random, length, dtype) for length in lengths)
    check(xp.convolve(x, y, mode), np.convolve(a, v, mode))


@given(random=seeds, shape=st.sampled_from([(6,), (1, 6), (3, 6)]), dtype=st.sampled_from(SOME + COMPLEX))
def test_cov(random, shape, dtype):
    (a, x), (b, y) = twins(random, shape, dtype, special=False), twins(random, shape, "float32", special=False)
    counts, weights = random.integers(1, 4, 6), random.uniform(0.5, 1, 6)
    pairs = [
        (xp.cov(x), np.cov(a)),
        (xp.cov(x, y, bias=True), np.cov(a, b, bias=True)),
        (xp.cov(x, fweights=xp.asarray(counts), ddof=2), np.cov(a, fweights=counts, ddof=2)),
        (xp.cov(x.T, rowvar=False, aweights=xp.asarray(weights)), np.cov(a.T, rowvar=False, aweights=weights)),
    ]
    for got, wanted in pairs:
        check(got, wanted, ulps=16, scale=np.abs(wanted).max())


@pytest.mark.parametrize("dtype", DTYPES)
def test_files(tmp_path, dtype):
    a, x = twins(np.random.default_rng(1), (3, 4), dtype)
    xp.save(tmp_path / "ours", x)
    check(x, np.load(tmp_path / "ours.npy"))
    np.savez(tmp_path / "theirs", swapped=a.T.astype(a.dtype.newbyteorder()), empty=a[:0], one=a[0, 0])
    loaded = xp.load(tmp_path / "theirs.npz") | {"ours": xp.load(tmp_path / "ours.npy")}
    for name, wanted in {"swapped": a.T, "empty": a[:0], "one": a[0, 0], "ours": a}.items():
        check(loaded[name], wanted)


def saved(a):
    np.save(file := io.BytesIO(), a)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: xp.add(x, x, out=xp.ones(3)), ValueError, r"\(3,\) cannot take a result of shape \(2, 3\)"),
        (lambda x: xp.sin(x, out=xp.broadcast_to(x, (2, 3))), ValueError, "read-only"),
        (lambda x: xp.sin(x, out=np.ones((2, 3))), TypeError, "out is a heddle.Array"),
        (lambda x: xp.sin(x, where=x), TypeError, "only `out`"),
        (lambda x: xp.add(x, "1", out=x), TypeError, "asarray"),
        (lambda x: xp.einsum("ij,ij", x, x.T), ValueError, r"\(2, 3\) \(3, 2\)"),
        (lambda x: xp.einsum("ii", x), ValueError, "two extents"),
        (lambda x: xp.einsum("i", x), ValueError, "1 subscripts"),
        (lambda x: xp.einsum("ij->k", x), ValueError, "an operand's"),
        (lambda x: xp.einsum("i.j", x), ValueError, "use letters"),
        (lambda x: xp.einsum("...j->j", x), ValueError, "needs '...'"),
        (lambda x: xp.bincount(x[0]), TypeError, "histogram"),
        (lambda x: xp.bincount(xp.asarray([1, -1])), ValueError, "negative"),
        (lambda x: xp.histogram(x * np.nan), ValueError, "finite"),
        (lambda x: xp.histogram(x, [2, 1]), ValueError, "descend"),
        (lambda x: xp.histogram(x, "auto"), ValueError, "not a rule"),
        (lambda x: xp.histogram(x, weights=x.T), ValueError, r"\(2, 3\), and have \(3, 2\)"),
        (lambda x: xp.percentile(x, 101), ValueError, "0 to 100"),
        (lambda x: xp.pad(x, -1), ValueError, "negative"),
        (lambda x: xp.pad(x, (1, 2, 3)), ValueError, "one pair"),
        (lambda x: xp.pad(x, 1, "mean"), ValueError, "'wrap'"),
        (lambda x: xp.pad(x[:0], 1, "edge"), ValueError, "empty axis 0"),
        (lambda x: xp.interp(x, x[0], x[:, 0]), ValueError, "one length"),
        (lambda x: xp.convolve(x, x), ValueError, "two vectors"),
        (lambda x: xp.load(saved(np.array([{}]))), ValueError, "allow_pickle"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call(xp.ones((2, 3)))
