#!/usr/bin/env bash
# Prints a table of every planner and heuristic on a map. scripts/compare.sh --help lists the options.
set -euo pipefail
caller=$PWD
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

need_packages "${BUILD_PACKAGES[@]}" python3 python3-yaml >&2
make -s -j"$(nproc)" >&2
root=$PWD
cd "$caller"
PYTHONPATH=$root exec /usr/bin/python3 -B -m tests.bench.http.compare "$@"
