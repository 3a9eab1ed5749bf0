#!/usr/bin/env bash
# Installs the Debian packages that are missing for the named purposes: build, test, ci, benchmark.
set -euo pipefail

packages=()
for purpose in "${@:-build}"; do
  case $purpose in
    build) packages+=(g++ cmake ninja-build pkg-config libsimgrid-dev libyaml-cpp-dev libglpk-dev libfmt-dev
                      libcli11-dev nlohmann-json3-dev libcsv-dev libboost-dev libpugixml-dev zlib1g-dev
                      libxxhash-dev libhowardhinnant-date-dev gnuplot-nox graphviz) ;;
    test) packages+=(doctest-dev python3 glpk-utils) ;;
    ci) packages+=(clang clang-format clang-tidy libclang-rt-dev flake8 mypy shellcheck git dpkg-dev file chromium
                   slurmctld slurmd slurm-client python3-jsonschema python3-yaml) ;;
    benchmark) packages+=(python3 python3-simpy3) ;;
    *) echo "unknown purpose: $purpose" >&2; exit 2 ;;
  esac
done

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian; install the equivalents of: ${packages[*]}" >&2
  exit 0
fi
missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
