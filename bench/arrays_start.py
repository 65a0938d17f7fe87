"""Times the import of heddle, and then a first result once the device is open."""

import importlib
import time

start = time.perf_counter()
xp = importlib.import_module("heddle")
print(f"import\t{(time.perf_counter() - start) * 1e3:.2f}\tms")

xp.empty(1).device.wait()
start = time.perf_counter()
x = xp.asarray([1, 2, 3], dtype=xp.float32)
if (x + x).tolist() != [2, 4, 6]:
    raise SystemExit("the first result is wrong")
print(f"first_result\t{(time.perf_counter() - start) * 1e3:.2f}\tms")
