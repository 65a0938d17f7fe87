"""The outside libraries that do products, factorisations and Fourier transforms."""

from __future__ import annotations

import os
import sys

from . import _core
from ._devices import DeviceLike, as_device, devices

_OWN = "Heddle's kernels"


def search_packages() -> None:
    # A relative entry would have a library loaded from whatever folder is current by then.
    for folder in sys.path:
        if isinstance(folder, str) and os.path.isabs(folder):
            _core.search_packages(folder)


def show_config(device: DeviceLike | None = None) -> None:
    """Prints what does `matmul`, `linalg` and `fft` on that device, or on each. This loads those libraries."""
    print(f"Heddle {_core.VERSION}")
    for each in devices() if device is None else [as_device(device)]:
        products, factors, fourier = (_core.library(each, use) for use in range(3))  # library_use
        if factors is None:
            factors = "nothing; pip install scipy-openblas64"
        elif each.backend != "cpu" and not factors.startswith("cuSOLVER"):
            factors = f"on the host, {factors}"
        print(f"{each.id}, {each.name}\n  matmul  {products or _OWN}\n  linalg  {factors}\n  fft     {fourier or _OWN}")
