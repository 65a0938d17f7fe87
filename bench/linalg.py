"""Times one library's products, factorisations and Fourier transforms. Prints lines of work, figure and unit.

usage: linalg.py heddle|numpy|cupy SIDE [WORK...]    The products are of matrices of that side.
"""

import sys

import numpy as np
from array_harness import best_seconds, compile_work, open_library


def list_works(side):
    """Each has an expression, the shapes of `a` and `b`, and a dtype."""
    square, half, all_elements = (side, side), (side // 2, side // 2), side * side

    def rows_of(length):
        return [(all_elements // length, length)]

    return {
        "matmul_float32": ("a @ b", [square, square], "float32"),
        "matmul_float64": ("a @ b", [square, square], "float64"),
        "matmul_transpose": ("a.T @ a", [square], "float64"),
        "matmul_vector": ("a @ b", [(2 * side, 2 * side), (2 * side,)], "float32"),
        "matmul_batch": ("a @ b", [(side, 32, 32)] * 2, "float32"),
        "solve": ("m.linalg.solve(a, b)", [square, (side, 16)], "float64"),
        "solve_batch": ("m.linalg.solve(a, b)", [(8 * side, 8, 8), (8 * side, 8, 1)], "float64"),
        "eigh": ("m.linalg.eigh(a)[0]", [half], "float64"),
        "svd": ("m.linalg.svd(a)[1]", [half], "float64"),
        "fft_1024": ("m.fft.fft(a)", rows_of(1024), "complex64"),
        "fft_4096": ("m.fft.fft(a)", rows_of(4096), "complex64"),
        "fft_1000": ("m.fft.fft(a)", rows_of(1000), "complex64"),
        "fft_prime": ("m.fft.fft(a)", rows_of(1009), "complex64"),
        "fft_complex128": ("m.fft.fft(a)", rows_of(1024), "complex128"),
        "fft_long": ("m.fft.fft(a)", [(all_elements,)], "complex128"),
        "fft_2d": ("m.fft.fftn(a)", [square], "complex64"),
        "fft_real": ("m.fft.rfft(a)", rows_of(1024), "float64"),
        "fft_real_odd": ("m.fft.rfft(a)", rows_of(1125), "float64"),
    }


def make_input(random, shape, dtype, is_regular):
    parts = random.random((*shape, 2) if "complex" in dtype else shape, np.finfo(dtype).dtype) - 0.5
    return parts.view(dtype).reshape(shape) + (shape[-1] * np.eye(shape[-1]) if is_regular else 0)


def main(name, side, *works):
    library = open_library(name)
    for work_name, (expression, shapes, dtype) in list_works(int(side)).items():
        if works and work_name not in works:
            continue
        random = np.random.default_rng(1)
        inputs = {
            key: make_input(random, shape, dtype, key == "a" and "solve" in work_name)
            for key, shape in zip("ab", shapes, strict=False)
        }
        work = compile_work(expression, library, {key: library.put(value) for key, value in inputs.items()})
        seconds = best_seconds(work, library.wait, 1)
        # Last, since NumPy's threads go on spinning after its work.
        wanted = compile_work(expression, open_library("numpy"), inputs)()
        if not np.linalg.norm(library.get(work()) - wanted) <= 50 * np.finfo(dtype).eps * np.linalg.norm(wanted):
            sys.exit(f"{work_name} is wrong")
        print(f"{work_name}\t{1 / seconds:.3f}\tcalls/s", flush=True)


main(*sys.argv[1:])
