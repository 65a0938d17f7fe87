"""These tests run on the device in HEDDLE_DEVICE. TEST_SEED and TEST_EXAMPLES vary the Hypothesis ones."""

import os

import hypothesis
import numpy as np
import pytest

os.environ["SCIPY_ARRAY_API"] = "1"  # SciPy reads it when it is imported

hypothesis.settings.register_profile(
    "seeded",
    max_examples=int(os.environ.get("TEST_EXAMPLES", 25)),
    deadline=None,
    database=None,
    derandomize=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")
hypothesis.core.global_force_seed = int(os.environ.get("TEST_SEED", 1))


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield
