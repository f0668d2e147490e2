"""Runs commands as a new user with no network would: in an empty home folder and a network namespace of their own."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--map-root-user", "--net"]
SCRIPT = 'counters=$1; shift; ip link set lo up && "$@"; status=$?; cat /proc/net/snmp{,6} > "$counters"; exit $status'
ATTEMPTS = ("IpOutNoRoutes", "Ip6OutNoRoutes", "UdpNoPorts", "Udp6NoPorts")
"""The kernel's counts of packets with nowhere to go. They see native code too, and a look-up of a name on loopback."""
OUR_CACHES = (".cache/legato/", ".cache/matplotlib/", ".cache/numba/")


def run_offline(command: list, folder: Path) -> str:
    """Its output. It fails if the command does, tries to reach another machine, or leaves a file in the home folder."""
    if not (shutil.which("unshare") and shutil.which("ip")) or subprocess.call([*UNSHARE, "true"]):
        pytest.skip("this needs Linux's network namespaces, and the programs unshare and ip")
    home, counters = folder / "home", folder / "counters"
    home.mkdir()
    # Nothing else is passed on: neither this process's own switches, nor CI, which also silences some libraries.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    done = subprocess.run(
        [*UNSHARE, "bash", "-c", SCRIPT, "bash", counters, *command],
        cwd=folder,
        env=environment | {"HOME": str(home), "LANG": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    counts = _read_counters(counters)
    assert not (tried := {name: counts[name] for name in ATTEMPTS if counts.get(name)}), f"tried the network: {tried}"
    files = (path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file())
    assert not (left := [name for name in files if not name.startswith(OUR_CACHES)]), f"left files: {left}"
    return done.stdout


def _read_counters(path: Path) -> dict[str, int]:
    """IPv4's come as a row of names and a row of numbers, and IPv6's as a name and a number to a row."""
    counts, rows = {}, (line.split() for line in path.read_text().splitlines())
    for first, *rest in rows:
        if first.endswith(":"):
            counts |= {first[:-1] + name: int(count) for name, count in zip(rest, next(rows)[1:], strict=True)}
        else:
            counts[first] = int(rest[0])
    return counts
