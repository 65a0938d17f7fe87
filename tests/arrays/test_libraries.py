"""Which outside libraries are used. Each process looks once, so each case has its own."""

import os
import subprocess
import sys

import pytest
from twins import only_on_cpu

WORK = """
import heddle as xp
x = xp.eye(40) * 2
assert (x @ x).sum() == 160 and xp.fft.fft(x)[0, 0] == 2
xp.show_config(x.device)
print(xp.linalg.inv(x).sum())
"""


def run(**variables):
    return subprocess.run([sys.executable, "-c", WORK], env=os.environ | variables, capture_output=True, text=True)


@only_on_cpu
def test_pip_brings_openblas():
    lines = run().stdout.splitlines()
    assert [line.split()[:2] for line in lines[2:5]] == [
        ["matmul", "OpenBLAS"],
        ["linalg", "OpenBLAS"],
        ["fft", "Heddle's"],
    ]
    assert lines[3].endswith("libscipy_openblas64_.so")
    assert lines[5] == "20.0"


@pytest.mark.parametrize("names", ["openblas,cublas,cusolver,cufft", " cuFFT; cuBLAS  OpenBLAS, cuSOLVER\r\n"])
def test_the_results_need_only_lapack(names):
    lines = run(HEDDLE_SKIP_LIBRARIES=names).stdout.splitlines()
    assert (lines[2], lines[4], lines[5]) == ("  matmul  Heddle's kernels", "  fft     Heddle's kernels", "20.0")


def test_without_lapack_the_error_has_the_cure():
    done = run(HEDDLE_SKIP_LIBRARIES="all")
    assert "linalg  nothing; pip install scipy-openblas64" in done.stdout
    assert "RuntimeError: this needs LAPACK" in done.stderr


@only_on_cpu
@pytest.mark.parametrize("contents", ["not a library", "another library"])
def test_a_wrong_library_is_passed_over(tmp_path, contents):
    wrong = tmp_path / "scipy_openblas64/lib/libscipy_openblas64_.so"
    wrong.parent.mkdir(parents=True)
    if contents == "another library":
        wrong.symlink_to(os.environ["TEST_KERNELS"])
    else:
        wrong.write_text(contents)
    done = run(PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path]))
    assert str(tmp_path) not in done.stdout
    assert done.stdout.endswith("20.0\n")
