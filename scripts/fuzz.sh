#!/usr/bin/env bash
# Fuzzes each reader under ASan and UBSan. Arguments go to libFuzzer, as -max_total_time=600.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S . -B build-sanitize -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ -DKUMOSIM_FUZZ=ON \
  -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only"
cmake --build build-sanitize --parallel "$(nproc)"
for source in tests/fuzz/*.cpp; do
  name=$(basename "$source" .cpp)
  mkdir -p "build-sanitize/corpus/$name"
  "build-sanitize/tests/fuzz_$name" -artifact_prefix=build-sanitize/ -max_len=4096 -timeout=25 -rss_limit_mb=6000 -verbosity=0 \
    -print_final_stats=1 "$@" "build-sanitize/corpus/$name" "tests/fuzz/seeds/$name"
done
