# shellcheck shell=bash disable=SC2154
# The event stream, as curl sees it.

new_map "$HALL"
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0]}'
: >"$scratch/events"
"${CURL[@]}" --no-buffer "$url$map/events?path=none" >>"$scratch/events" &
listener=$!
judge 'the snapshot arrives' 'a map event' wait_until grep -q '^event: map' "$scratch/events"
given POST "$map/sessions/a/position" '{"position": [1, 0]}'
delta '{"cell": [2, 0], "blocked": true}'
given DELETE "$map/sessions/a"
given DELETE "$map"
judge 'deleting the map ends the stream' 'curl exits with 0' wait "$listener"

# shellcheck disable=SC2034
request="GET $map/events" status=200
body=$(sed -n 's/^event: \(.*\)/["\1",/p; s/^data: \(.*\)/\1],/p' "$scratch/events")
body="[${body%,}]"
check 'a snapshot, and then what happened' 200 'map([.[0], (.[1] | del(.revision, .map_version, .goal, .length))]) == [
    ["route", {session: "a", status: "ok", position: [0, 0], cost: 4}],
    ["map", {version: v, changes: null}],
    ["position", {session: "a", position: [1, 0], cost: 3}],
    ["map", {version: (v + 1), changes: [{cell: [2, 0], blocked: true}]}],
    ["route", {session: "a", status: "ok", position: [1, 0], cost: 9}],
    ["removed", {session: "a"}],
    ["removed", {map: map_id}]]'
