#!/usr/bin/env bash
# Runs every quick test. --long adds more seeds, large maps, long fuzzing, the soak and the Debian packages, and takes
# about an hour.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

fuzz_seconds=4
case "$*" in
'') ;;
--long) fuzz_seconds=300 ;;
*) echo "Usage: scripts/test.sh [--long]" >&2 && exit 2 ;;
esac
long=${1:-}

need_packages "${BUILD_PACKAGES[@]}" check clang libclang-rt-dev curl jq openssl python3 python3-yaml python3-jsonschema \
    chromium g++ git
need_node_tools
need_unpacked nginx usr/sbin/nginx
need_unpacked prometheus usr/bin/promtool

# Debug information beyond line numbers is slow to build.
build() {
    make -s -j"$(nproc)" WERROR=1 CFLAGS=-g1 "$@"
}

# beside_build VARIANT COMMAND...: a command that needs one core leaves the others to a later stage's daemon.
beside_build() {
    nice -n 19 make -s -j"$(nproc)" WERROR=1 VARIANT="$1" "build/$1/fleetpathd" &
    local builder=$!
    "${@:2}"
    wait "$builder"
}

# system_tests [FILE...]: all, if none is named. One process for each file, since they mostly wait.
system_tests() {
    (($#)) || set -- tests/system/test_*.py
    # shellcheck disable=SC2016
    basename -a "$@" | xargs -P 3 -I FILE bash -c \
        'cd tests/system; report=$(/usr/bin/python3 -B -m unittest "$0" 2>&1) && echo "$0: $(grep -E "^(Ran|OK|soak)" <<<"$report" | xargs)" || { echo "$report"; false; }' FILE
}

# The quick run leaves to AddressSanitizer what that tests just as fully.
release() {
    build all build/unit
    beside_build asan env FLEETPATH_TEST_LONG="$long" build/unit
    local installs=(checkout service routes) files
    mapfile -t files < <(grep -l SANITIZED tests/system/test_*.py)
    [[ ! $long ]] || installs=() files=()
    tests/install/run.sh "${installs[@]}"
    FLEETPATH_TEST_LONG=$long system_tests "${files[@]}"
}

browser() {
    node --test-reporter=spec tests/browser/run.js
}

address_sanitizer() {
    build VARIANT=asan all build/asan/unit build/asan/bench
    build/asan/bench --only drive --trips 2 >/dev/null
    beside_build tsan env FLEETPATH_TEST_MAPS="${long:+${FLEETPATH_TEST_MAPS:-}}" build/asan/unit
    export FLEETPATH_TEST_DAEMON=$PWD/build/asan/fleetpathd
    tests/http/run.sh
    system_tests
}

thread_sanitizer() {
    build VARIANT=tsan build/tsan/fleetpathd
    local concurrent=(test_{history,plan_edges,store,threads,transport,expiry,graph_sessions,traffic_store}.py)
    [[ ! $long ]] || concurrent=()
    FLEETPATH_TEST_DAEMON=$PWD/build/tsan/fleetpathd system_tests "${concurrent[@]}"
}

fuzz_one() {
    local log=$scratch/fuzz-$1.log
    mkdir -p "build/fuzz/corpus/$1"
    "build/fuzz/fuzz-$1" -max_total_time="$fuzz_seconds" -timeout=60 -artifact_prefix=build/fuzz/ \
        "build/fuzz/corpus/$1" "tests/fuzz/seeds/$1" >"$log" 2>&1 || { tail -40 "$log" && return 1; }
    echo "$1: $(tail -1 "$log")"
}

fuzz() {
    build VARIANT=fuzz fuzzers
    export -f fuzz_one
    export scratch fuzz_seconds
    # shellcheck disable=SC2016
    basename -a tests/fuzz/seeds/* | xargs -P "$(nproc)" -n 1 bash -c 'fuzz_one "$0"'
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for stage in release browser address_sanitizer thread_sanitizer fuzz; do
    echo "== ${stage/_/ }, at $SECONDS s"
    ("$stage")
done
echo "All tests passed in $SECONDS s."
