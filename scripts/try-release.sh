#!/usr/bin/env bash
# Runs the quickstart and the tests on the last commit, in a fresh root of a Debian release: try-release.sh trixie
# It needs root and debootstrap. A second argument names the mirror.
set -euo pipefail
cd "$(dirname "$0")/.."

release=${1:?name a release, such as bookworm or trixie}
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase "$release" "$root" "${@:2:1}"
mkdir "$root/kumosim"
git archive HEAD | tar -x -C "$root/kumosim"
# The mount of /proc ends with its namespace, whatever happens inside.
unshare --mount --pid --fork --mount-proc="$root/proc" chroot "$root" \
  env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
  bash -c 'cd /kumosim && scripts/quickstart.sh && scripts/test.sh -DKUMOSIM_WERROR=ON'
echo "The quickstart and the tests pass on $release."
