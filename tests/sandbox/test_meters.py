"""A machine has one kind of control group, so the other kind is read from a copy of its files."""

import subprocess

import pytest

from sandbox.backends.base import Usage
from sandbox.backends.meters import CgroupMeter, TreeMeter

V1 = {
    "proc/7/cgroup": "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/elsewhere\n",
    "sys/fs/cgroup/cpuacct/docker/abc/cpuacct.usage": "1500000000\n",
    "sys/fs/cgroup/cpuacct/docker/abc/tasks": "7\n",
}
V2 = {
    "proc/7/cgroup": "0::/system.slice/docker-abc.scope\n",
    "sys/fs/cgroup/system.slice/docker-abc.scope/cpu.stat": (
        "usage_usec 1500000\nuser_usec 1400000\nsystem_usec 100000\n"
    ),
    "sys/fs/cgroup/system.slice/docker-abc.scope/cgroup.threads": "7\n",
}


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize("files", [V1, V2], ids=["v1", "v2"])
def test_a_container_is_measured_until_its_group_is_gone(tmp_path, files):
    lay_out(tmp_path, files)
    meter = CgroupMeter.find(7, "abc", tmp_path)
    assert (meter.usage().cpu, meter.is_empty()) == (1.5, False)
    for name in files:
        (tmp_path / name).unlink()
    assert (meter.usage().cpu, meter.is_empty()) == (1.5, True)


@pytest.mark.parametrize(
    ("files", "events"),
    [
        (V1, "memory/docker/abc/memory.oom_control"),
        (V2, "system.slice/docker-abc.scope/memory.events"),
    ],
    ids=["v1", "v2"],
)
def test_the_group_shows_that_memory_ran_out(tmp_path, files, events):
    lay_out(tmp_path, files)
    meter = CgroupMeter.find(7, "abc", tmp_path)
    for kills in (0, 1):
        lay_out(tmp_path, {f"sys/fs/cgroup/{events}": f"oom 3\noom_kill {kills}\n"})
        assert meter.usage().out_of_memory == bool(kills)


@pytest.mark.parametrize(
    ("files", "container"),
    [({}, "abc"), (V2, "another"), ({"proc/7/cgroup": V2["proc/7/cgroup"]}, "abc")],
    ids=["no such process", "someone else's process", "group out of sight"],
)
def test_no_meter_is_found_where_the_container_cannot_be_seen(tmp_path, files, container):
    lay_out(tmp_path, files)
    assert CgroupMeter.find(7, container, tmp_path) is None


def test_a_process_that_has_gone_counts_as_nothing():
    with subprocess.Popen(["true"]) as process:
        meter = TreeMeter(process.pid, memory=0, scratch=None)
    assert meter.usage() == Usage()
