"""Pickles name `heddle._pickling.restore`, so it keeps that name, and reads every version that was released."""

from __future__ import annotations

from typing import Any

from . import _core
from ._core import Array, Device
from ._devices import default_device, space_number
from ._dtypes import as_dtype, narrowed_for

_VERSION = 1


def reduce_array(x: Array) -> tuple[object, ...]:
    return restore, (_VERSION, x.dtype.name, x.shape, x.tobytes(), x.device.id, x.space)


def check_version(what: str, version: int, newest: int) -> None:
    if version > newest:
        raise ValueError(
            f"this {what} was pickled in version {version}, and Heddle reads up to {newest}; update Heddle"
        )


def device_or_default(stored: str) -> Device:
    return Device(stored) if stored == "cpu:0" or stored in _core.device_ids() else default_device()


def _device_for(stored: str, dtype: str) -> Device:
    """The stored one if this machine has it, and in any case one that holds the values whole."""
    device = device_or_default(stored)
    return device if narrowed_for(device, as_dtype(dtype)).name == dtype else Device("cpu")


def restore(version: int, *fields: Any) -> Array:
    check_version("array", version, _VERSION)
    dtype, shape, data, device, space = fields
    return _core.from_bytes(data, shape, as_dtype(dtype)._number, _device_for(device, dtype), space_number(space))
