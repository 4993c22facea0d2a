"""tools/setup.sh on a machine that has nothing but bash, and stand-ins for apt-get and sudo."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import ROOT

NOBODY = 65534
APT_GET = 'echo "apt-get $*" >&2; [ "$2" != update ]'  # one of its sources is broken


@pytest.fixture
def set_up():
    """Runs the script as an ordinary user who has the given programs."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "env").symlink_to(shutil.which("env"))

        def run(groups, programs):
            for program, text in programs.items():
                (folder / program).write_text(f"#!/bin/sh\n{text}\n")
                (folder / program).chmod(0o755)
            script = (ROOT / "tools/setup.sh").read_text()
            return subprocess.run(
                [shutil.which("bash"), "-c", script, "setup", *groups],
                env={"PATH": name, "HOME": name},
                cwd=folder,
                user=NOBODY if os.geteuid() == 0 else None,
                capture_output=True,
                text=True,
                check=False,
            )

        yield run


def test_it_says_what_it_installs_and_survives_a_broken_source(set_up):
    done = set_up(["build"], {"apt-get": APT_GET, "sudo": 'exec "$@"'})
    assert done.returncode == 0, done.stderr
    packages = done.stdout.removeprefix("setup: installing with apt-get: ")
    assert {"build-essential", "cmake", "pkg-config"} <= set(packages.split())
    assert done.stderr.endswith(f" install --yes --no-install-recommends {packages}")


def test_without_sudo_it_gives_the_command_for_root(set_up):
    done = set_up(["build"], {"apt-get": APT_GET})
    assert (done.returncode, done.stdout) == (1, "")
    assert "as root, run: apt-get install build-essential " in done.stderr


def test_elsewhere_it_names_what_is_missing(set_up):
    done = set_up(["test"], {})
    assert done.returncode == 1
    assert {"g++", "python3-venv", "libcmocka-dev", "zsh"} <= set(done.stderr.split())


def test_make_test_needs_only_apt_and_pip(set_up):
    """Python's stand-in makes a virtual environment whose pip does nothing."""
    python = 'PATH=/bin; [ "$1" = -c ] || { mkdir -p $3/bin; ln -s /bin/true $3/bin/pip; }'
    done = set_up(["build", "test"], {"apt-get": ":", "sudo": ":", "python3": python})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("program", ["nu", "micromamba", None])
def test_nushell_is_found_or_installed_or_asked_for(set_up, program):
    done = set_up(["nushell"], {program or "other": 'echo "$*" >&2'})
    assert done.returncode == (0 if program else 1), done.stderr
    assert ("--channel conda-forge nushell" in done.stderr) == (program == "micromamba")
    assert ("put nu on PATH" in done.stderr) == (program is None)
