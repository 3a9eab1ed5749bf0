#!/usr/bin/env bash
# Builds kumosim and times it. Arguments name the parts to run; see --help.
set -euo pipefail
cd "$(dirname "$0")/.."

{ scripts/install-packages.sh benchmark && scripts/build.sh; } >&2
python3 -B scripts/benchmark "$@"
