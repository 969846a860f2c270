#!/usr/bin/env bash
# Checks the format of all code, and lints it. --fix rewrites the format instead.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
need_packages "${BUILD_PACKAGES[@]}" check clang-format clang-tidy shellcheck shfmt black pyflakes3
need_node_tools

mapfile -t c_files < <(find api config docs planner scripts server tests -name '*.[ch]')
mapfile -t shell_files < <(find scripts tests .ci -name '*.sh' -o -name run)
shell_files+=(debian/*.post{inst,rm})

if [[ ${1:-} == --fix ]]; then
    clang-format -i "${c_files[@]}"
    shfmt -w "${shell_files[@]}"
    black -q tests
    biome check --write
    exit
fi

clang-format --dry-run --Werror "${c_files[@]}"
shfmt -d "${shell_files[@]}"
shellcheck -x "${shell_files[@]}"
black -q --check --diff tests
pyflakes3 tests
biome check --error-on-warnings
tsc
make -s -k -j"$(nproc)" tidy
echo "Format and lint passed in $SECONDS s."
