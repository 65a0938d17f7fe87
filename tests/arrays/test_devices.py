import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import heddle as xp


def test_devices_are_listed_and_chosen():
    info = xp.__array_namespace_info__()
    assert xp.Device("cpu") in info.devices()
    assert info.default_device() is xp.ones(1).device is xp.Device(xp.default_device().id)
    assert all(device.name and device.compute_units and device.memory_bytes for device in xp.devices())
    with pytest.raises(ValueError, match="cpu:0"):
        xp.Device("cuda:31")


def test_an_operation_runs_where_its_operands_are():
    other = xp.default_device().new_queue()
    x = xp.arange(6.0).to_device(other)
    made = (x + 1, x.sum(), xp.sort(x), x[x > 2], xp.zeros_like(x), xp.tril(x[None]), xp.asarray([x, x]), x[[1]])
    assert {each.device for each in made} == {other}
    assert x.to_device(other) is x
    assert x.to_device("cpu").to_device(xp.default_device()).tolist() == x.tolist()


@pytest.mark.parametrize(
    "statement",
    [
        "x + y",
        "x += y",
        "x @ y",
        "x[y]",
        "x[y > 0]",
        "x[y > 0] = 0",
        "x[:] = y",
        "xp.concat([x, y])",
        "xp.where(y > 0, x, x)",
        "xp.isin(x, y)",
    ],
)
def test_devices_do_not_mix(statement):
    with pytest.raises(ValueError, match="operands are on"):
        exec(statement, {"xp": xp, "x": xp.arange(3), "y": xp.arange(3, device=xp.Device("cpu").new_queue())})


def test_spaces():
    device, host, shared = (xp.ones(3, space=space) for space in ("device", "host", "shared"))
    assert [x.space for x in (host * 2, host + shared, shared + device, shared[1:])] == [
        "host",
        "shared",
        "device",
        "shared",
    ]
    assert xp.asarray(device, space="host").space == "host"
    assert [memoryview(x + 1).tolist() for x in (host, shared)] == [[2, 2, 2]] * 2


def test_a_timer_adds_up_its_blocks():
    timer, x = xp.Timer(), xp.ones(100000)
    assert timer.seconds == 0
    with timer:
        x += 1
    first = timer.seconds
    with timer:
        x += 1
    assert timer.seconds > first > 0 < timer.host_seconds


def test_threads_share_a_queue():
    def work(number):
        return sum(xp.sort(xp.arange(5000, 0, -1) * number)[xp.asarray([i])].item() for i in range(20))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(8))) == [210 * number for number in range(8)]


def test_importing_needs_no_other_package_and_no_device():
    script = "import sys, heddle; print('numpy' in sys.modules); heddle.ones(1)"
    ran = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"HEDDLE_DEVICE": "hip:31"}, capture_output=True, text=True
    )
    assert ran.stdout == "False\n"
    assert "ValueError" in ran.stderr
    assert "hip:31" in ran.stderr
