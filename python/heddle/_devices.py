"""Choosing devices and memory spaces, asking what they have, and timing their work."""

from __future__ import annotations

import functools
import time
from typing import Self, TypeAlias

from . import _core, _dtypes
from ._arguments import choose
from ._core import Device
from ._dtypes import DType

DeviceLike: TypeAlias = Device | str
_SPACES = ("device", "host", "shared")  # in the order of hd_space


@functools.cache
def default_device() -> Device:
    """That of HEDDLE_DEVICE, or else the best. It is chosen once."""
    return Device()


def devices() -> tuple[Device, ...]:
    """All that are visible. This loads their drivers."""
    return tuple(map(Device, _core.device_ids()))


def as_device(given: DeviceLike | None, otherwise: Device | None = None) -> Device:
    if given is None:
        return otherwise or default_device()
    return given if isinstance(given, Device) else Device(given)


def space_number(name: str | None) -> int:
    return 0 if name is None else choose("space", name, _SPACES)


class Info:
    """What the namespace and its devices have."""

    def capabilities(self) -> dict[str, bool | int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": _core.MAX_RANK}

    def default_device(self) -> Device:
        return default_device()

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        return {
            "real floating": _dtypes.narrowed_for(as_device(device), _dtypes.float64),
            "complex floating": _dtypes.narrowed_for(as_device(device), _dtypes.complex128),
            "integral": _dtypes.int64,
            "indexing": _dtypes.int64,
        }

    def devices(self) -> tuple[Device, ...]:
        return devices()

    def dtypes(
        self, *, device: DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        return {
            dtype.name: dtype
            for dtype in _dtypes.ALL
            if _dtypes.narrowed_for(as_device(device), dtype) is dtype
            and (kind is None or _dtypes.isdtype(dtype, kind))
        }


def __array_namespace_info__() -> Info:
    """The standard's way to ask for devices, dtypes and capabilities."""
    return Info()


class Timer:
    """Times the work that `with` blocks queue on a device. Several blocks add up."""

    __module__ = "heddle"

    def __init__(self, device: DeviceLike | None = None) -> None:
        self._device = as_device(device)
        self._spans: list[tuple[object, object]] = []
        self.host_seconds = 0.0

    def __enter__(self) -> Self:
        self._start = _core.record_event(self._device)
        self._host_start = time.perf_counter()
        return self

    def __exit__(self, *exception: object) -> None:
        self.host_seconds += time.perf_counter() - self._host_start
        self._spans.append((self._start, _core.record_event(self._device)))

    @property
    def seconds(self) -> float:
        """On the device's clock. This waits for the work."""
        self._device.wait()
        return sum((_core.seconds_between(*span) for span in self._spans), 0.0)
