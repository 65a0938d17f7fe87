"""Times one array library, and checks each result against NumPy's. Prints lines of work, figure and unit.

usage: arrays.py heddle|numpy|cupy|torch SIDE [WORK...]    The large arrays are float32 matrices of that side.
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from array_harness import best_seconds, compile_work, open_library

SMALL = {"small_add": "s + s", "small_scale": "s * 3", "small_sum": "s.sum()"}
LARGE = {
    "add": "a + b",
    "scale": "a * 3",
    "compare": "a < b",
    "formula": "m.sqrt(a * a + b * b) + a",
    "exp": "m.exp(a)",
    "add_row": "a + b[0]",
    "add_column": "a + b[:, :1]",
    "add_transposed": "a.T + b",
    "sum": "a.sum()",
    "sum_rows": "a.sum(1)",
    "sum_columns": "a.sum(0)",
    "sum_triples": "t.sum(1)",
    "sum_of_triples": "t.sum(0)",
    "max_rows": "largest(a, 1)",
    "cumsum": "a.reshape(-1).cumsum(0)",
    "cumsum_rows": "a.cumsum(1)",
    "cumsum_columns": "a.cumsum(0)",
    "sort": "ordered(a.reshape(-1))",
    "sort_rows": "ordered(a)",
}


def is_right(name, got, expression, inputs):
    """A sum is compared with one in float64. A running float32 sum errs by far more than one operation does."""
    is_sum = "sum" in name
    used = {key: x.astype(float) if is_sum else x for key, x in inputs.items() if re.search(rf"\b{key}\b", expression)}
    wanted = compile_work(expression, open_library("numpy"), used)()
    return np.allclose(got, wanted, rtol=1e-6, atol=1e-3 * np.abs(wanted).max() if is_sum else 1e-6)


def figure(name, work, library, side):
    if name in SMALL:
        return f"{best_seconds(work, library.wait, 2000) * 1e6:.3f}\tus"
    return f"{side * side / best_seconds(work, library.wait, 1 if side <= 8192 else 4) * 1e-9:.4f}\tGelements/s"


def main(name, side, *works):
    side, library, random = int(side), open_library(name), np.random.default_rng(1)
    a, b = (random.random((side, side), np.float32) - np.float32(0.5) for _ in range(2))
    inputs = {"a": a, "b": b, "s": a[0, :1000], "t": a.reshape(-1)[: side * side // 3 * 3].reshape(-1, 3)}
    placed = {key: library.put(value) for key, value in inputs.items()}
    chosen = {key: expression for key, expression in (SMALL | LARGE).items() if not works or key in works}
    compiled = {key: compile_work(expression, library, placed) for key, expression in chosen.items()}
    figures = {key: figure(key, work, library, side) for key, work in compiled.items()}

    # NumPy takes far longer over a check than a GPU over the work, so the checks come last, and share the cores.
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
        checks = {
            key: pool.submit(is_right, key, library.get(work()), chosen[key], inputs) for key, work in compiled.items()
        }
    for key, check in checks.items():
        if not check.result():
            sys.exit(f"{key} is wrong")
        print(f"{key}\t{figures[key]}")


main(*sys.argv[1:])
