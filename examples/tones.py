"""Tells three tones apart in noise. SciPy and scikit-learn do the work, unmodified, on the best device.

usage: SCIPY_ARRAY_API=1 python tones.py
"""

import scipy.fft
import sklearn
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

import heddle as xp

SAMPLES = 256
random = xp.random.default_rng(1)


def record(count: int) -> tuple[xp.Array, xp.Array]:
    """The spectra of signals of 20, 30 or 40 cycles, and which each is."""
    tones = random.integers(3, size=count)
    angles = 2 * xp.pi * (20 + 10 * tones[:, None]) * xp.arange(SAMPLES) / SAMPLES
    signals = xp.sin(angles + random.uniform(0, 2 * xp.pi, (count, 1))) + random.normal(size=(count, SAMPLES))
    return abs(scipy.fft.rfft(signals)), tones


with sklearn.config_context(array_api_dispatch=True):
    model = make_pipeline(PCA(4, svd_solver="full"), LinearDiscriminantAnalysis()).fit(*record(3000))
    spectra, tones = record(1000)
    named = model.predict(spectra)
print(f"{named.device.id} named {float((named == tones).mean()):.0%} of {tones.size} new signals rightly")
