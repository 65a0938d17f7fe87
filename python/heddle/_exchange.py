"""Sharing memory with other libraries: DLPack, and the CUDA Array Interface."""

from __future__ import annotations

from typing import Any

from . import _core, _dtypes
from ._core import Array, Device
from ._devices import DeviceLike, as_device, devices, space_number

# DLPack's device types.
_CPU, _CUDA, _CUDA_HOST, _OPENCL, _ROCM, _ROCM_HOST, _CUDA_MANAGED = 1, 2, 3, 4, 10, 11, 13
_TYPES = {"cuda": _CUDA, "hip": _ROCM, "opencl": _OPENCL}
_BACKENDS = {_CPU: "cpu", _CUDA_HOST: "cpu", _ROCM_HOST: "cpu", _CUDA: "cuda", _CUDA_MANAGED: "cuda", _ROCM: "hip"}
_VERSION = (1, 0)
_NO_WAIT = -1


def _stream_number(device: Device) -> int | None:
    """Both protocols spell CUDA's default stream 1."""
    return device.stream or {"cuda": 1, "hip": 0}.get(device.backend)


def moved(x: Array, device: Device, space: str | None, copy: bool | None) -> Array:
    if not copy and device is x.device and (space is None or space_number(space) == space_number(x.space)):
        return x
    if copy is False:
        raise ValueError(f"an array in {x.space} memory on {x.device.id} gets there only by a copy; allow one")
    return _core.copy_to(x, device, space_number(space or x.space))


def dlpack_device(x: Array, /) -> tuple[int, int]:
    """DLPack's type and number for the device of this array's memory."""
    backend, number = x.device.id.split(":")
    if backend == "cpu" or x.space == "host" or (backend == "opencl" and x.space == "shared"):
        return _CPU, 0
    return _TYPES[backend], int(number)


def to_dlpack(
    x: Array,
    /,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    """A DLPack capsule of this array. A consumer on another stream makes this wait."""
    given, is_versioned = x, max_version is not None and max_version[0] >= _VERSION[0]
    if dl_device is not None and tuple(dl_device) != dlpack_device(x):
        if copy is False or dl_device[0] not in _BACKENDS:
            raise BufferError(f"an array on {x.device.id} cannot be shared with DLPack's device {tuple(dl_device)}")
        x = moved(x, Device(f"{_BACKENDS[dl_device[0]]}:{dl_device[1]}"), "device", True)
    elif copy or not (x.writeable or is_versioned):
        if copy is False:
            raise BufferError("DLPack before 1.0 cannot mark an array read-only; pass max_version, or allow a copy")
        x = moved(x, x.device, None, True)

    if dlpack_device(x)[0] == _OPENCL:
        raise BufferError("DLPack has no form for OpenCL's device pointers; use space='shared', or copy to the CPU")

    is_on_streams = dlpack_device(x)[0] in (_CUDA, _ROCM)
    if stream is not None and stream != _NO_WAIT and not is_on_streams:
        raise ValueError(f"memory of DLPack's device {dlpack_device(x)} has no streams; pass stream=None")
    shares_stream = x.device.stream == 0 if stream is None else stream in (_NO_WAIT, _stream_number(x.device))
    if not (is_on_streams and shares_stream):
        x.device.wait()
    return _core.to_capsule(x, dlpack_device(x), is_versioned, x is not given)


def _import_dlpack(x: Any, wanted: Device | None) -> Array:
    kind, number = x.__dlpack_device__()
    if kind not in _BACKENDS:
        raise BufferError(f"Heddle cannot reach the memory of DLPack's device type {int(kind)}; copy it to the host")
    home = Device("cpu" if _BACKENDS[kind] == "cpu" else f"{_BACKENDS[kind]}:{number}")
    if wanted is not None and wanted.id == home.id:
        home = wanted
    try:
        capsule = x.__dlpack__(stream=_stream_number(home), max_version=_VERSION)
    except TypeError:  # how the standard has us tell a producer from before versions
        capsule = x.__dlpack__(stream=_stream_number(home))
    return _core.from_capsule(capsule, home)


def from_dlpack(x: object, /, *, device: DeviceLike | None = None, copy: bool | None = None) -> Array:
    """Another library's array, in the same memory unless a copy is asked for or needed."""
    wanted = None if device is None else as_device(device)
    shared = x[...] if isinstance(x, Array) else _import_dlpack(x, wanted)
    return moved(shared, wanted or shared.device, None, copy)


def _type_string(dtype: _dtypes.DType) -> str:
    return f"{'<' if dtype.itemsize > 1 else '|'}{dtype.kind}{dtype.itemsize}"


def cuda_interface(x: Array) -> dict[str, object]:
    if x.device.backend != "cuda":
        raise AttributeError(f"an array on {x.device.id} has no __cuda_array_interface__")
    return {
        "version": 3,
        "data": (x._address if x.size else 0, not x.writeable),
        "typestr": _type_string(x.dtype),
        "shape": x.shape,
        "strides": x.strides,
        "stream": _stream_number(x.device),
    }


def from_cuda_interface(owner: object, interface: dict[str, Any], wanted: Device | None) -> Array:
    dtype = {_type_string(dtype)[1:]: dtype for dtype in _dtypes.ALL}.get(interface["typestr"].lstrip("<|="))
    if dtype is None or interface.get("mask") is not None:
        raise TypeError(
            f"Heddle has no masked arrays, and no dtype for {interface['typestr']!r} but its 13; convert it"
        )
    address, is_read_only = interface["data"]
    gpus = [each for each in (wanted, *devices()) if each is not None and each.backend == "cuda"]
    home = next((gpu for gpu in gpus if not address or _core.reaches(gpu, address)), None)
    if home is None:
        raise ValueError(f"no visible NVIDIA GPU has the memory at {address:#x}; see `heddle devices`")
    if interface.get("stream") not in (None, _stream_number(home)):
        _core.wait_for_stream(home, interface["stream"])
    return _core.from_address(
        owner, address, is_read_only, dtype._number, interface["shape"], interface.get("strides"), home
    )
