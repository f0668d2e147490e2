"""On each platform in the manual, an installer chooses releases that have wheels, so that nothing needs a compiler."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

pytestmark = pytest.mark.installs

PROJECT = tomllib.loads((Path(__file__).resolve().parents[2] / "pyproject.toml").read_text())["project"]
EXTRAS = ("app", "asr", "cluster")

PLATFORMS = [
    # uv's name for it, sys_platform, platform_machine, the release of macOS
    ("x86_64-manylinux_2_28", "linux", "x86_64", None),
    ("aarch64-manylinux_2_28", "linux", "aarch64", None),
    ("x86_64-pc-windows-msvc", "win32", "AMD64", None),
    ("x86_64-apple-darwin", "darwin", "x86_64", 13),
    ("x86_64-apple-darwin", "darwin", "x86_64", 15),
    ("aarch64-apple-darwin", "darwin", "arm64", 13),
    ("aarch64-apple-darwin", "darwin", "arm64", 14),
]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize(("target", "system", "machine", "macos"), PLATFORMS)
def test_every_release_that_is_chosen_has_a_wheel(target, system, machine, macos, python):
    # uv leaves platform_version empty for a platform that it is not running on, so the markers are applied here.
    kernel = f"Darwin Kernel Version {macos + 9}.6.0: root:xnu" if macos else ""
    markers = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    lines = PROJECT["dependencies"] + [line for extra in EXTRAS for line in PROJECT["optional-dependencies"][extra]]
    wanted = [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(markers)]

    def resolve(requirements, *options):
        command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
        command += ["--python", sys.executable, "--python-platform", target, "--python-version", python, *options]
        environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos or 13}.0"}
        done = subprocess.run(command, input=requirements, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    requirements = "\n".join(f"{each.name}{each.specifier}" for each in wanted)
    assert resolve(requirements) == resolve(requirements, "--only-binary", ":all:")
