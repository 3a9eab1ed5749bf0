#!/usr/bin/env bash
# Runs the linters and the type checker. clang-tidy needs the build folder of scripts/test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
git ls-files -z '*.py' | xargs -0 /usr/bin/flake8
git ls-files -z '*.py' ':!tests' | xargs -0 /usr/bin/mypy

tidy() { xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet --extra-arg=-Wno-unknown-warning-option "$@"; }
# Most files are checked as they are compiled, in groups, so that what they share is checked once.
{ find build -path '*/Unity/*.cxx' -print0
  git ls-files -z '*.cpp' | grep -zvFf <(find build -path '*/Unity/*.cxx' -exec grep -ohE '(simulator|tests)/.*\.cpp' {} +)
} | tidy
# Then each alone, for an include that only a neighbour has, and for the one check that skips included files.
git ls-files -z '*.cpp' | tidy --checks='-*,misc-unused-using-decls'
