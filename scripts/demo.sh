#!/usr/bin/env bash
# Builds the daemon, drives three vehicles through a small warehouse with curl while aisles get blocked, and then lets
# the simulator fill it with a fleet. On a terminal that works until Ctrl-C, unless a number of steps is given.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=tests/http/daemon.sh
source tests/http/daemon.sh

# Four rows of five racks, in 64 x 15 cells.
# shellcheck disable=SC2016
WAREHOUSE='{rows: [range(15) as $y | [range(64) as $x |
    if $x > 2 and $x < 61 and ($x - 3) % 12 < 10 and $y > 1 and $y < 13 and $y % 3 != 1 then "#" else "." end] | add]}'
DESCRIBE='.routes[] | "  \(.session) at \(.position): \(.status)" +
    if .status == "ok" then ", \(.length * 10 | round / 10) cells to \(.goal)" else "" end'

# call METHOD PATH_IN_THE_MAP [BODY]
call() {
    local reply
    reply=$(curl -q -sS --fail-with-body --noproxy '*' -X "$1" ${3:+-d "$3"} "$url/v1/maps/demo$2") || {
        echo "$1 $2 failed: $reply" >&2
        return 1
    }
    echo "$reply"
}

# The same, and shows the call.
show() {
    echo "  curl -X $1 \$MAP$2 -d '$3'"
    reply=$(call "$@")
}

draw() {
    echo
    call GET /picture.txt | sed 's/^/  /'
}

# drive CELLS: every vehicle goes that far along its route, and all report in one batch.
drive() {
    local reports
    reports=$(call GET '/sessions?path=cells' |
        jq -c "{reports: [.routes[] | {session, position: (.path[$1] // .path[-1])}]}")
    reply=$(call POST /positions "$reports")
    jq -r "if .errors == [] then $DESCRIBE else error(.errors[0].detail) end" <<<"$reply"
}

change_floor() {
    show POST /deltas "{\"changes\": [$1]}"
    echo "The reply holds the routes that changed, already replanned:"
    jq -er "$DESCRIBE" <<<"$reply"
    draw
}

if (($# > 1)) || [[ ! ${1:-1} =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: scripts/demo.sh [STEPS]" >&2
    exit 2
fi
if [[ -t 0 && -t 1 ]]; then
    fleet_flags=(--steps "${1:-0}" --pace 0.3)
else
    fleet_flags=(--steps "${1:-200}")
fi

need_packages "${BUILD_PACKAGES[@]}" curl jq
echo "Building build/fleetpathd and build/fleetpath-sim"
make -s -j"$(nproc)" VARIANT=release

scratch=$(mktemp -d)
trap 'stop_daemon || true; rm -rf "$scratch"' EXIT
# In a process group of its own the daemon outlasts Ctrl-C, so the simulator can finish first.
set -m
start_daemon build/fleetpathd "$scratch"
set +m
jq -cn "$WAREHOUSE" >"$scratch/warehouse.json"
call PUT '' "@$scratch/warehouse.json" >/dev/null
echo "Started it, and uploaded a warehouse to MAP=$url/v1/maps/demo"

printf '\n1. Three vehicles get a goal each. S is a vehicle, G a goal, * a route and # a rack.\n'
show PUT /sessions/agv-1 '{"start": [0, 4], "goal": [63, 4]}'
show PUT /sessions/agv-2 '{"start": [63, 10], "goal": [0, 10]}'
show PUT /sessions/agv-3 '{"start": [0, 14], "goal": [56, 13]}'
draw

printf '\n2. They drive, and report where they are.\n'
drive 8

printf '\n3. A pallet (X) falls in an aisle.\n'
change_floor '{"cell": [32, 4], "blocked": true}'

printf '\n4. They drive on.\n'
drive 8

printf '\n5. A second aisle is closed for cleaning.\n'
change_floor '{"rect": [15, 10, 36, 10], "blocked": true}'

printf '\n6. They drive to their goals.\n'
drive 1000
if [[ $(jq -c '[.routes[].status]' <<<"$reply") != '["arrived","arrived","arrived"]' ]]; then
    echo "Not every vehicle arrived." >&2
    exit 1
fi

printf '\n7. Under traffic control, 40 vehicles share the same aisles. Some stall or break down. Ctrl-C ends it.\n'
no_proxy='*' build/fleetpath-sim --url "$url" --vehicles 40 --parked 4 --breakdowns 0.0002 --repair-steps 60 \
    --deltas 0.02 "${fleet_flags[@]}" "$scratch/warehouse.json"
stop_daemon

printf '\nThe demo has stopped its daemon. To keep one running on 127.0.0.1:8080:\n\n'
printf '  %q --data-dir ~/fleetpath-data\n\n' "$PWD/build/fleetpathd"
echo "docs/api.md shows its calls, and docs/settings.md its settings."
