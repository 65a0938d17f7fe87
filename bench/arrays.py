"""Times one array library, and checks each result against NumPy's. Prints lines of work, figure and unit.

usage: arrays.py heddle|numpy|cupy|torch SIDE [WORK...]    The large arrays are float32 matrices of that side.
"""

import re
import sys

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


def check(name, got, expression, inputs):
    """A sum is compared with one in float64. A running float32 sum errs by far more than one operation does."""
    is_sum = "sum" in name
    used = {key: x.astype(float) if is_sum else x for key, x in inputs.items() if re.search(rf"\b{key}\b", expression)}
    wanted = compile_work(expression, open_library("numpy"), used)()
    if not np.allclose(got, wanted, rtol=1e-6, atol=1e-3 * np.abs(wanted).max() if is_sum else 1e-6):
        sys.exit(f"{name} is wrong")


def main(name, side, *works):
    side, library, random = int(side), open_library(name), np.random.default_rng(1)
    a, b = (random.random((side, side), np.float32) - np.float32(0.5) for _ in range(2))
    inputs = {"a": a, "b": b, "s": a[0, :1000], "t": a.reshape(-1)[: side * side // 3 * 3].reshape(-1, 3)}
    placed = {key: library.put(value) for key, value in inputs.items()}
    for work_name, expression in (SMALL | LARGE).items():
        if works and work_name not in works:
            continue
        work = compile_work(expression, library, placed)
        check(work_name, library.get(work()), expression, inputs)
        if work_name in SMALL:
            print(f"{work_name}\t{best_seconds(work, library.wait, 2000) * 1e6:.3f}\tus", flush=True)
        else:
            seconds = best_seconds(work, library.wait, 1 if side <= 8192 else 4)
            print(f"{work_name}\t{side * side / seconds * 1e-9:.4f}\tGelements/s", flush=True)


main(*sys.argv[1:])
