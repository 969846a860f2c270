# shellcheck shell=bash disable=SC2154
# Zones, and blocks with a source.

new_map "$HALL"
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0], "vehicle": {"type": "tug", "loaded": false, "speed": 1}}'
call PUT "$map/zones/one" '{"rect": [1, 0, 3, 0], "blocked": true}'
check 'a zone answers like a delta' 200 'is({version: (v + 1), changed: 3}) and .routes[0].cost == 8'
call PUT "$map/zones/one" '{"rect": [1, 0, 3, 0], "blocked": true}'
check 'repeating it is harmless' 200 'is({version: (v + 1), changed: 0, routes: []})'
given PUT "$map/zones/two" '{"cell": [2, 0], "blocked": true}'
delta '{"rect": [0, 0, 4, 0], "blocked": false}'
check 'a delta lifts no zone' 200 '.routes == []'
call DELETE "$map/zones/one"
check 'lifting one leaves the other' 200 '.routes == []'
call PUT "$map/zones/two" '{"cell": [2, 0], "blocked": true, "types": ["forklift"]}'
check 'a zone for other types does not bind' 200 '.routes[0].cost == 4'
call PUT "$map/zones/two" '{"cell": [2, 0], "blocked": true, "loaded": true}'
check 'nor does one for loaded vehicles' 200 '.routes == []'
call POST "$map/sessions/a/position" '{"position": [0, 0], "vehicle": {"loaded": true}}'
check 'until it picks up a load' 200 '.cost == 8'
call PUT "$map/zones/two" '{"rect": [1, 0, 3, 0], "one_way": [1, 0], "max_speed": 0.5}'
check 'a speed limit changes the time and not the cost' 200 '.routes[0] | .cost == 4 and .eta_s > 4 and
    any(.segments[]; .max_speed == 0.5) and (.segments | length) == (.path | length) - 1'
call PUT "$map/sessions/b" '{"start": [4, 0], "goal": [0, 0]}'
check 'nobody goes against a one-way zone' 201 '.cost == 8'
call PUT "$map/zones/two" '{"rect": [0, 0, 1, 0], "blocked": true}'
check 'a vehicle that a zone catches has no path' 200 '.routes[] | select(.session == "a") | .reason == "start_blocked"'
call PUT "$map/zones/two" '{"rect": [0, 0, 1, 0], "blocked": true, "allow_exit": true, "ttl_s": 1000}'
check 'unless it allows an exit' 200 '.routes[] | select(.session == "a") | .status == "ok"'
call GET "$map/zones"
check 'zones are listed with the time that is left' 200 '.zones | length == 1 and (.[0] | .ttl_s > 900 and
    is({zone: "two", rect: [0, 0, 1, 0], blocked: true, allow_exit: true}))'
given DELETE "$map/zones/two"

freeze
call DELETE "$map/zones/two"
refused 404 zone_not_found - two
call PUT "$map/zones/z" '{"cell": [0, 0]}'
refused 422 missing_key '' 'must have a rule'
call PUT "$map/zones/z" '{"cell": [0, 0], "one_way": [0, 0]}'
refused 422 bad_value /one_way direction
call PUT "$map/zones/z" '{"polygon": [[0, 0], [1, 1], [9, 0]], "cost": 2}'
refused 422 off_map /polygon/2 '[9, 0]'
call PUT "$map/zones/z" '{"cells": [], "cost": 2}'
refused 422 bad_value /cells 'at least one'
call PUT "$map/zones/a%20b" '{"cell": [0, 0], "cost": 2}'
refused 422 bad_id - 'zone id'
call POST "$map/deltas" '{"source": "*", "changes": [{"cell": [2, 0], "blocked": true}]}'
refused 422 bad_value /source 'cannot set'
call POST "$map/deltas" '{"ttl_s": 5, "changes": [{"cell": [2, 0], "cost": 2}]}'
refused 422 bad_value /ttl_s 'use a zone'

# from SOURCE BLOCKED: a delta for the middle of the upper aisle.
from() {
    call POST "$map/deltas" "{\"source\": $1, \"changes\": [{\"cell\": [2, 0], \"blocked\": $2}]}"
}
from '"operator"' true
from '"lidar"' true
from '"lidar"' false
from null false
call GET "$map"
check 'a source lifts only its own blocks' 200 '.cells.blocked == 4'
from '"*"' false
check 'the source * lifts all' 200 '.routes | length == 2'
call POST "$map/deltas" '{"source": "a", "changes": [{"rect": [0, 0, 4, 0], "blocked": true}]}'
check 'what a vehicle sees leaves out the other vehicles' 200 '.changed == 3'
