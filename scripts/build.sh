#!/usr/bin/env bash
# Installs what is missing and builds build/kumosim. Arguments go to cmake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
[[ -e build/CMakeCache.txt ]] || set -- -G Ninja -DKUMOSIM_TESTS=OFF "$@"
cmake -S . -B build --log-level=WARNING "$@"
cmake --build build --parallel "$(nproc)"
