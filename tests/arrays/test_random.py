import pickle

import numpy as np
import pytest
from scipy import stats
from twins import FLOATS, INTEGERS, check, on_host

import heddle as xp
from heddle.random import default_rng

COUNT = 20_000
UNLIKELY = 1e-4  # the seeds are fixed, so a test never fails by chance

DRAWS = {
    "uniform float32": lambda g: g.uniform(-1, 3, 1001, dtype=xp.float32),
    "uniform float64": lambda g: g.uniform(-1, 3, (7, 3)),
    "normal float32": lambda g: g.normal(1, 3, 1001, dtype=xp.float32),
    "normal float64": lambda g: g.normal(1, 3, 1001),
    "integers": lambda g: g.integers(-(10**18), 10**18, 1001),
    "permutation": lambda g: g.permutation(1001),
    "choice": lambda g: g.choice(1000, 50, p=np.arange(1000) / 499500),
    "choice without replacement": lambda g: g.choice(1000, 50, False, np.arange(1000) / 499500),
}


@pytest.mark.parametrize("name", DRAWS)
def test_every_device_draws_what_the_cpu_does(name):
    ours, cpus = default_rng(7), default_rng(7, device="cpu")
    first, second = (on_host(DRAWS[name](cpus)) for _ in range(2))
    assert not np.array_equal(first, second)
    assert not np.array_equal(first, on_host(DRAWS[name](default_rng(8))))
    check(DRAWS[name](ours), first)
    check(DRAWS[name](pickle.loads(pickle.dumps(ours))), second)


def test_a_pickle_of_version_1_from_a_machine_with_another_device_goes_on():
    stored = b"ccopy_reg\n__newobj__\n(cheddle.random\nGenerator\ntR(I1\nI7\nI1\nVcuda:31\ntb."
    fresh = default_rng(7)
    fresh.random(3)
    check(pickle.loads(stored).random(5), on_host(fresh.random(5)))
    with pytest.raises(ValueError, match="generator was pickled in version 2"):
        pickle.loads(stored.replace(b"(I1\n", b"(I2\n"))


def philox(counter, key):
    keys = [key & 0xFFFFFFFF, key >> 32]
    for _ in range(10):
        first, second = 0xD2511F53 * counter[0], 0xCD9E8D57 * counter[2]
        counter = [
            second >> 32 ^ counter[1] ^ keys[0],
            second & 0xFFFFFFFF,
            first >> 32 ^ counter[3] ^ keys[1],
            first & 0xFFFFFFFF,
        ]
        keys = [keys[0] + 0x9E3779B9 & 0xFFFFFFFF, keys[1] + 0xBB67AE85 & 0xFFFFFFFF]
    return counter


def test_the_stream_is_the_documented_one():
    seed = 0x123456789ABCDEF0
    generator = default_rng(seed)
    words = [word for block in range(2) for word in philox([block, 0, 0, 0], seed)]
    assert generator.random(7, xp.float32).tolist() == [(word >> 8 | 1) / 2**24 for word in words[:7]]
    for stream, count in enumerate([10, 2**63 + 12345, 2**64], 1):
        blocks = [sum(word << 32 * k for k, word in enumerate(philox([i, 0, stream, 0], seed))) for i in range(50)]
        assert generator.integers(count, size=50, dtype=xp.uint64).tolist() == [
            block * count >> 128 for block in blocks
        ]


@pytest.mark.parametrize("dtype", FLOATS)
def test_real_distributions(dtype):
    generator = default_rng(1)
    assert stats.kstest(on_host(generator.uniform(2, 5, COUNT, dtype=dtype)), stats.uniform(2, 3).cdf).pvalue > UNLIKELY
    assert stats.kstest(on_host(generator.normal(2, 5, COUNT, dtype=dtype)), stats.norm(2, 5).cdf).pvalue > UNLIKELY
    columns = on_host(generator.normal(xp.asarray([0, 100]), xp.asarray([0, 2]), (COUNT, 2), dtype=dtype))
    assert columns.dtype == dtype
    assert not columns[:, 0].any()
    assert stats.kstest(columns[:, 1], stats.norm(100, 2).cdf).pvalue > UNLIKELY


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_reach_the_ends_of_each_dtype(dtype):
    limits, generator = np.iinfo(dtype), default_rng(1)
    for low in limits.min, limits.max - 4:
        values, counts = np.unique(
            on_host(generator.integers(low, low + 4, COUNT, dtype, endpoint=True)), return_counts=True
        )
        assert (values.dtype, values.tolist()) == (dtype, list(range(low, low + 5)))
        assert stats.chisquare(counts).pvalue > UNLIKELY


def test_every_permutation_is_as_likely():
    generator = default_rng(1, device="cpu")
    orders, counts = np.unique([generator.permutation(3).tolist() for _ in range(1200)], axis=0, return_counts=True)
    assert np.sort(orders).tolist() == [[0, 1, 2]] * 6
    assert stats.chisquare(counts).pvalue > UNLIKELY


def test_rows_and_columns_are_shuffled_whole():
    x, order = xp.arange(30).reshape(5, 6), on_host(default_rng(1).permutation(6))
    check(default_rng(1).permutation(x, axis=1), on_host(x)[:, order])
    check(default_rng(1).choice(x.T, (2, 2), replace=False), on_host(x).T[order[:4].reshape(2, 2)])


def test_choices_follow_their_probabilities():
    generator, p = default_rng(1, device="cpu"), np.array([0, 0.1, 0.6, 0, 0.3, 0])
    counts = np.bincount(on_host(generator.choice(6, COUNT, p=p)), minlength=6)
    assert stats.chisquare(counts[p > 0], p[p > 0] * COUNT).pvalue > UNLIKELY
    draws = np.array([generator.choice(6, 3, replace=False, p=p).tolist() for _ in range(1000)])
    assert np.sort(draws).tolist() == [[1, 2, 4]] * 1000
    assert stats.chisquare(np.bincount(draws[:, 0])[[1, 2, 4]], p[p > 0] * 1000).pvalue > UNLIKELY


def test_shapes():
    generator = default_rng()
    assert generator.seed != default_rng().seed
    assert default_rng(generator) is generator
    assert [generator.random(size).shape for size in (None, 0, 3, (2, 0))] == [(), (0,), (3,), (2, 0)]
    assert (generator.choice([4, 4]).item(), generator.choice(0, 0).shape, generator.permutation(0).shape) == (
        4,
        (0,),
        (0,),
    )


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda g: default_rng(-1), ValueError, "from 0 to 2"),
        (lambda g: default_rng(1.5), TypeError, "integer"),
        (lambda g: g.random(-1), ValueError, "negative"),
        (lambda g: g.random(1 << 50), MemoryError, None),
        (lambda g: g.random((1 << 40, 1 << 40)), ValueError, "too big"),
        (lambda g: g.random(3, int), TypeError, "float32 or float64"),
        (lambda g: g.uniform(2, 1), ValueError, "descend"),
        (lambda g: g.normal(0, -1), ValueError, "negative"),
        (lambda g: g.normal(xp.zeros((2, 3)), 1, 3), ValueError, "do not fit"),
        (lambda g: g.integers(3, 3), ValueError, "no integer"),
        (lambda g: g.integers(257, dtype=xp.uint8), ValueError, "wider"),
        (lambda g: g.choice(3, 4, replace=False), ValueError, "without replacement"),
        (lambda g: g.choice(0), ValueError, "from 0"),
        (lambda g: g.choice(2, p=[0.5, 0.6]), ValueError, "add up to 1"),
        (lambda g: g.choice(2, p=[np.nan, 1]), ValueError, "NaN"),
        (lambda g: g.choice(2, 2, False, [0, 1]), ValueError, "above 0"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call(default_rng(1))
