"""What this machine has: cores, GPUs, and a processor's name."""

import contextlib
import functools
import math
import os
import platform
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from site_builder.engine.dependencies.environment import DEVICES

CGROUPS = Path("/sys/fs/cgroup")


def cores() -> int:
    """Those that this process may use, within a container's quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([allowed, *quotas(CGROUPS, _own_group())]))


def quotas(mount: Path, group: str) -> list[int]:
    """The cores' worth of time allowed by a control group and those above it, in either version's files."""
    folder = Path(group.strip("/"))
    pairs = [_words(mount / each / "cpu.max") for each in (folder, *folder.parents)]
    pairs.append(_words(mount / "cpu/cpu.cfs_quota_us") + _words(mount / "cpu/cpu.cfs_period_us"))
    limited = (pair for pair in pairs if len(pair) == 2 and all(map(str.isdigit, pair)))
    return [math.ceil(int(quota) / int(period)) for quota, period in limited]


def devices(environment: Mapping[str, str]) -> list[str]:
    """The GPUs that tasks may be given, as CUDA_VISIBLE_DEVICES names them."""
    if DEVICES in environment:
        return [name for name in map(str.strip, environment[DEVICES].split(",")) if name not in ("", "-1")]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
        return subprocess.check_output(query, text=True, timeout=60).split()
    return []


@functools.cache
def processor() -> str:
    for line in _text(Path("/proc/cpuinfo")).splitlines():
        if line.startswith("model name"):
            return " ".join(line.partition(":")[2].split())
    if sys.platform == "darwin":
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    return os.environ.get("PROCESSOR_IDENTIFIER") or platform.machine()  # the first is Windows'


def _own_group() -> str:
    lines = _text(Path("/proc/self/cgroup")).splitlines()
    return next((line.removeprefix("0::") for line in lines if line.startswith("0::")), "")


def _words(file: Path) -> list[str]:
    return _text(file).split()


def _text(file: Path) -> str:
    try:
        return file.read_text("latin-1")
    except OSError:
        return ""
