#!/usr/bin/env bash
# Builds kumosim and runs its tests. Arguments go to cmake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build test
scripts/build.sh -DKUMOSIM_TESTS=ON "$@"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure
