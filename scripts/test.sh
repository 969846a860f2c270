#!/usr/bin/env bash
# Runs every quick test. --long adds more seeds, large maps, long fuzzing and the soak, and takes about an hour.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

fuzz_seconds=8
case "$*" in
'') ;;
--long) fuzz_seconds=300 ;;
*) echo "Usage: scripts/test.sh [--long]" >&2 && exit 2 ;;
esac
long=${1:-}

need_packages "${BUILD_PACKAGES[@]}" check clang libclang-rt-dev curl jq openssl python3 python3-yaml python3-jsonschema
need_unpacked nginx usr/sbin/nginx
need_unpacked prometheus usr/bin/promtool

build() {
    make -s -j"$(nproc)" WERROR=1 "$@"
}

# One process for each file, since they mostly wait.
system_tests() {
    # shellcheck disable=SC2016
    find tests/system -name 'test_*.py' -printf '%f\n' | sort | xargs -P 3 -I FILE bash -c \
        'cd tests/system; report=$(/usr/bin/python3 -B -m unittest "$0" 2>&1) && echo "$0: $(grep -E "^(Ran|OK|soak)" <<<"$report" | xargs)" || { echo "$report"; false; }' FILE
}

release() {
    build all build/unit build/bench
    FLEETPATH_TEST_LONG=$long build/unit
    build/bench --only drive --trips 4 >/dev/null
    build install DESTDIR="$scratch" PREFIX=/opt/fleet
    FLEETPATH_TEST_DAEMON=$scratch/opt/fleet/bin/fleetpathd tests/http/run.sh
    FLEETPATH_TEST_LONG=$long system_tests
}

address_sanitizer() {
    build VARIANT=asan all build/asan/unit
    FLEETPATH_TEST_MAPS=${long:+${FLEETPATH_TEST_MAPS:-}} build/asan/unit
    export FLEETPATH_TEST_DAEMON=$PWD/build/asan/fleetpathd
    tests/http/run.sh
    system_tests
}

thread_sanitizer() {
    build VARIANT=tsan all
    FLEETPATH_TEST_DAEMON=$PWD/build/tsan/fleetpathd system_tests
}

fuzz() {
    local seeds target
    build VARIANT=fuzz fuzzers
    for seeds in tests/fuzz/seeds/*; do
        target=$(basename "$seeds")
        mkdir -p "build/fuzz/corpus/$target"
        "build/fuzz/fuzz-$target" -max_total_time=$fuzz_seconds -timeout=60 -artifact_prefix=build/fuzz/ \
            "build/fuzz/corpus/$target" "$seeds" >"$scratch/fuzz.log" 2>&1 || { tail -40 "$scratch/fuzz.log" && false; }
        echo "$target: $(tail -1 "$scratch/fuzz.log")"
    done
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for stage in release address_sanitizer thread_sanitizer fuzz; do
    echo "== ${stage/_/ }, at $SECONDS s"
    ("$stage")
done
echo "All tests passed in $SECONDS s."
