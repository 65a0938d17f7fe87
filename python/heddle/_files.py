"""NumPy's files, through NumPy."""

from __future__ import annotations

import importlib
from typing import Any

from ._arguments import check_array
from ._core import Array
from ._creation import asarray
from ._devices import DeviceLike


def _numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("load and save need NumPy; pip install numpy") from error


def save(file: Any, arr: Array) -> None:
    """`numpy.save`: to an open file, or to a path, which gets '.npy' unless it ends so."""
    _numpy().save(file, _numpy().asarray(check_array(arr).to_device("cpu")))


def load(file: Any, *, device: DeviceLike | None = None) -> Array | dict[str, Array]:
    """The array of a .npy file, or those of a .npz file by their names. It never unpickles."""

    def converted(x: Any) -> Array:
        return asarray(x.astype(x.dtype.newbyteorder("="), copy=False), device=device)

    loaded = _numpy().load(file, allow_pickle=False)
    if isinstance(loaded, _numpy().ndarray):
        return converted(loaded)
    with loaded:
        return {name: converted(x) for name, x in loaded.items()}
