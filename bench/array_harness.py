"""What the benchmarks of array libraries share."""

import importlib
import time
from types import SimpleNamespace

import numpy as np


def open_library(name):
    m = importlib.import_module(name)
    library = SimpleNamespace(
        m=m, put=m.asarray, get=np.asarray, wait=lambda: None, largest=lambda x, axis: x.max(axis)
    )
    if name == "torch":
        library.put, library.get = lambda a: m.asarray(a, device="cuda"), lambda x: x.cpu().numpy()
        library.wait, library.largest, library.ordered = m.cuda.synchronize, m.amax, lambda x: m.sort(x).values
        return library
    library.ordered = m.sort
    if name == "cupy":
        library.get, library.wait = m.asnumpy, m.cuda.Device().synchronize
    if name == "heddle":
        library.put, library.get = lambda a: m.asarray(a, copy=True), lambda x: np.asarray(x.to_device("cpu"))
        library.wait = m.default_device().wait
    return library


def compile_work(expression, library, inputs):
    return eval(f"lambda: {expression}", vars(library) | inputs)


def best_seconds(work, wait, calls):
    best, start = float("inf"), time.perf_counter()
    for turn in range(200):
        if turn >= 3 and time.perf_counter() - start > 0.25:
            break
        wait()
        before = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        best = min(best, (time.perf_counter() - before) / calls)
    return best
