#!/usr/bin/env bash
# Runs the linters and the type checker. clang-tidy needs the build folder of scripts/test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
git ls-files -z '*.py' | xargs -0 /usr/bin/flake8
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/mypy
git ls-files -z '*.cpp' | xargs -0 -n 4 -P "$(nproc)" clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option
