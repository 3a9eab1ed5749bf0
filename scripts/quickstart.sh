#!/usr/bin/env bash
# Builds kumosim and runs the three-tier study.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
build/kumosim run scenarios/three-tier.yaml
