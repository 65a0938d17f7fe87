import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from twins import COMPLEX, FLOATS, check, on_host, seeds, shapes, twins

import heddle as xp

norms = st.sampled_from(["backward", "ortho", "forward"])


def widened(a):
    return a.astype(complex if a.dtype.kind == "c" else float)


def check_spectrum(got, wanted, like):
    """`wanted` is in double. The error of a good transform is a few eps of the results' root mean square."""
    real = np.finfo(like).dtype
    assert (got.shape, got.dtype.name) == (wanted.shape, np.result_type(real, wanted.dtype.type(0).item()).name)
    assert np.linalg.norm(on_host(got) - wanted) <= 6 * np.finfo(real).eps * np.linalg.norm(wanted)


def check_function(name, a, x, **options):
    wanted = getattr(np.fft, name)(widened(a), **options)
    check_spectrum(getattr(xp.fft, name)(x, **options), wanted, a.dtype)


@pytest.mark.parametrize("dtype", FLOATS + COMPLEX)
@given(random=seeds, shape=shapes(1, 3, 1), norm=norms, n=st.none() | st.integers(1, 70))
def test_along_one_axis(dtype, random, shape, norm, n):
    a, x = twins(random, shape, dtype, special=False)
    axis = int(random.integers(-a.ndim, a.ndim))
    for name in ["fft", "ifft"] + ["rfft", "ihfft"] * (dtype in FLOATS):
        check_function(name, a, x, n=n, axis=axis, norm=norm)
    if dtype in COMPLEX and (n or a.shape[axis] > 1):
        check_function("irfft", a, x, n=n, axis=axis, norm=norm)
        check_function("hfft", a, x, n=n, axis=axis, norm=norm)
    check(x, a)


@pytest.mark.parametrize("dtype", FLOATS + COMPLEX)
@given(random=seeds, shape=shapes(1, 5, 2), norm=norms, resizes=st.booleans())
def test_along_several_axes(dtype, random, shape, norm, resizes):
    a, x = twins(random, shape, dtype, special=False)
    axes = random.permutation(a.ndim)[: random.integers(1, a.ndim + 1)].tolist()
    s = random.integers(1, 9, len(axes)).tolist() if resizes else None
    for name in "fftn", "ifftn", "rfftn" if dtype in FLOATS else "irfftn":
        check_function(name, a, x, s=s, axes=axes, norm=norm)
        check_function(name, a, x)
    check(x, a)


# Each radix; one stage and several; the greatest prime of a pass and the least of a convolution.
LENGTHS = [1, 2, 16, 49, 61, 67, 128, 243, 360, 625, 1024, 2 * 1009, 2187, 3721, 4096, 4099, 30030, 1 << 17]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("length", LENGTHS)
def test_lengths(dtype, length):
    random = np.random.default_rng(length)
    for shape, axis in [((length,), 0), ((9, length), 1), ((2, length, 3), 1)][: 3 if length < 10_000 else 1]:
        a = random.normal(size=shape).astype(dtype)
        z = a + 1j * random.normal(size=shape).astype(dtype)
        check_function("fft", z, xp.asarray(z), axis=axis)
        check_function("ifft", z, xp.asarray(z), axis=axis)
        check_function("rfft", a, xp.asarray(a), axis=axis)
        check_function("irfft", z, xp.asarray(z), n=length, axis=axis)


@pytest.mark.parametrize("length", [3 * 5 << 17, 1_000_003])
def test_long_transforms(length):
    a = np.random.default_rng(1).normal(size=2 * length).astype("float32").view("complex64")
    check_function("fft", a, xp.asarray(a))


def test_a_real_row_at_an_odd_address():
    a = np.arange(17, dtype="float32")
    check_function("rfft", a[1:], xp.asarray(a, copy=True)[1:])


@pytest.mark.parametrize("length", [8, 9, 67, 134])
def test_a_real_spectrum_is_real_at_its_ends(length):
    spectrum = xp.fft.rfft(xp.asarray(np.random.default_rng(1).normal(size=length)))
    assert spectrum[0].imag == 0
    assert length % 2 or spectrum[-1].imag == 0


def test_integers_and_empty_batches():
    check_spectrum(xp.fft.fft(xp.arange(6)), np.fft.fft(np.arange(6)), "float64")
    for name in "fft", "rfft", "irfft":
        check(getattr(xp.fft, name)(xp.zeros((0, 6))), getattr(np.fft, name)(np.zeros((0, 6))))
    check(xp.fft.fft(xp.zeros(0), n=3), np.zeros(3, complex))


def test_no_axes_give_a_copy():
    x = xp.ones(3, dtype=xp.complex64)
    xp.fft.fftn(x, axes=())[...] = 0
    check(x, np.ones(3, "complex64"))


@given(n=st.integers(1, 12), d=st.sampled_from([1, 0.1, -3.0]), shape=shapes(1), random=seeds)
def test_frequencies(n, d, shape, random):
    check(xp.fft.fftfreq(n, d=d), np.fft.fftfreq(n, d))
    check(xp.fft.rfftfreq(n, d=d, dtype=xp.float32), np.fft.rfftfreq(n, d).astype("float32"))
    a, x = twins(random, shape, "int16")
    for axes in None, -1, [0]:
        check(xp.fft.fftshift(x, axes=axes), np.fft.fftshift(a, axes))
        check(xp.fft.ifftshift(x, axes=axes), np.fft.ifftshift(a, axes))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: xp.fft.fft(xp.zeros(0)), ValueError, r"shape \(0,\)"),
        (lambda: xp.fft.fft(xp.zeros(3), n=-1), ValueError, "at least 1 point"),
        (lambda: xp.fft.irfft(xp.zeros(1)), ValueError, r"lengths \(0,\)"),
        (lambda: xp.fft.fft(xp.zeros(3), norm="unit"), ValueError, "'ortho'"),
        (lambda: xp.fft.fft(xp.zeros(3), axis=1), xp.AxisError, "axis 1"),
        (lambda: xp.fft.fftn(xp.zeros((3, 3)), s=[2], axes=[0, 1]), ValueError, "as long"),
        (lambda: xp.fft.rfft(xp.zeros(3, dtype=complex)), TypeError, "use fft"),
        (lambda: xp.fft.fft(xp.zeros(3), n=1 << 50), MemoryError, None),
        (lambda: xp.fft.fft([1, 2]), TypeError, "asarray"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()
