"""tools/build.sh, on a project of 40 steps that compile nothing."""

import subprocess

import pytest

from support import ROOT

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(steps NONE)
foreach(step RANGE 1 40)
  add_custom_command(OUTPUT ${step}.done COMMAND touch ${step}.done)
  list(APPEND steps ${step}.done)
endforeach()
add_custom_target(steps ALL DEPENDS ${steps})
add_custom_target(broken COMMAND echo "x.c:1: error" COMMAND false)
"""


@pytest.fixture
def build(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    subprocess.run(["cmake", "-G", "Ninja", "."], cwd=tmp_path, check=True, capture_output=True)
    return lambda *words: subprocess.run(
        [ROOT / "tools/build.sh", tmp_path, *words],
        capture_output=True,
        text=True,
        check=False,
    )


def test_a_first_build_shows_one_line_and_the_next_none(build):
    assert build().stdout == "building: 10% 20% 30% 40% 50% 60% 70% 80% 90% 100%\n"
    assert build().stdout == ""


def test_a_failure_is_shown_and_passed_on(build):
    done = build("--target", "broken")
    assert done.returncode != 0
    assert "x.c:1: error" in done.stdout.splitlines()
