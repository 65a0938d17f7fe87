"""scikit-learn and SciPy, unmodified, give NumPy's answers on Heddle's arrays."""

import pathlib
import runpy

import numpy as np
import pytest
import scipy.cluster.vq
import scipy.fft
import scipy.special
import sklearn
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from twins import FLOATS, check

import heddle as xp

each_float = pytest.mark.parametrize("dtype", FLOATS)


def samples(dtype):
    random = np.random.default_rng(1)
    classes = random.integers(3, size=200)
    features = random.normal(size=(200, 6)) * [6, 5, 4, 3, 2, 1] + 4 * random.normal(size=(3, 6))[classes]
    return features.astype(dtype), classes


def agrees(got, wanted):
    assert got.device == xp.default_device()
    check(got, wanted, ulps=500, scale=np.abs(wanted).max())


def fit_both(model, attributes, methods, *data):
    theirs, placed = clone(model).fit(*data), [xp.asarray(each, copy=True) for each in data]
    with sklearn.config_context(array_api_dispatch=True):
        ours = clone(model).fit(*placed)
        results = [getattr(ours, name)(placed[0]) for name in methods]
    for name in attributes:
        agrees(getattr(ours, name), getattr(theirs, name))
    for name, result in zip(methods, results, strict=True):
        agrees(result, getattr(theirs, name)(data[0]))


@each_float
@pytest.mark.parametrize("solver", ["full", "covariance_eigh", "randomized"])
def test_pca(dtype, solver):
    model = PCA(3, svd_solver=solver, whiten=True, power_iteration_normalizer="QR", random_state=1)
    fit_both(model, ["components_", "explained_variance_"], ["transform", "score_samples"], samples(dtype)[0])


@each_float
def test_ridge(dtype):
    features, classes = samples(dtype)
    fit_both(Ridge(2, solver="svd"), ["coef_"], ["predict"], features, classes.astype(dtype))


@each_float
def test_linear_discriminant_analysis(dtype):
    fit_both(LinearDiscriminantAnalysis(), ["coef_", "means_"], ["predict", "predict_proba"], *samples(dtype))


@each_float
@pytest.mark.parametrize(
    "function",
    [
        *(getattr(scipy.fft, name) for name in ["fft", "ifft", "rfft", "irfft", "fftn", "rfftn", "ihfft", "fftshift"]),
        scipy.special.softmax,
        scipy.cluster.vq.whiten,
    ],
)
def test_scipy(dtype, function):
    features = samples(dtype)[0]
    agrees(function(xp.asarray(features, copy=True)), function(features))


def test_the_example(capsys):
    runpy.run_path(str(pathlib.Path(__file__).parents[2] / "examples/tones.py"))
    assert "named 100% of 1000 new signals" in capsys.readouterr().out
