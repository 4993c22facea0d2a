#!/usr/bin/env bash
# Usage: tools/install_package.sh PYTHON
# Runs `pip install .` into the folder site/ of the build in WICK_BUILD, for tests and benchmarks.
# It takes that build's library and programs, and uses PYTHON's scikit-build-core, so it takes seconds and no
# network; all else is as for a user.
set -euo pipefail

build=$(realpath "${WICK_BUILD:-build}")
rm -rf "$build/site"
exec "$1" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore \
    --no-index --no-build-isolation --target "$build/site" \
    --config-settings="cmake.define.WICK_PYTHON_BASE=$build" "$(dirname "$0")/.."
