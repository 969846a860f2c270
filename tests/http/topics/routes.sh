# shellcheck shell=bash disable=SC2154
# What a route says: costs, statuses, forms of the path, stats.

# plan ROWS SESSION_BODY: a first plan on a new map.
plan() {
    new_map "{\"rows\": $1}"
    call PUT "$map/sessions/a" "$2"
}

plan '["...", "...", "..."]' '{"start": [2, 0], "goal": [0, 2]}'
check 'a diagonal step is √2 long' 201 'is({cost: 2.828427, length: 2.828427, path: [[2, 0], [0, 2]]})'
call PUT "$map/sessions/a" '{"start": [2, 2], "goal": [0, 0], "vehicle": {"moves": 4}}'
check 'with 4 moves there are no diagonals' 200 'is({cost: 4, length: 4})'
plan '[".#", ".."]' '{"start": [0, 0], "goal": [1, 1]}'
check 'a diagonal step needs both side cells' 201 'is({cost: 2, path: [[0, 0], [0, 1], [1, 1]]})'
plan '["3.5"]' '{"start": [0, 0], "goal": [2, 0]}'
check 'a step costs the mean of its two cells' 201 'is({cost: 5, length: 2})'
plan '[".9.", "..."]' '{"start": [0, 0], "goal": [2, 0]}'
check 'goes round a dear cell' 201 'is({cost: 2.828427, path: [[0, 0], [1, 1], [2, 0]]})'
plan '[".?."]' '{"start": [0, 0], "goal": [2, 0]}'
check 'unknown cells are not crossed' 201 'is({status: "no_path", reason: "unreachable", cost: null, length: null, path: []})'
call PUT "$map/sessions/a" '{"start": [1, 0], "goal": [2, 0]}'
check 'start_blocked' 200 'is({status: "no_path", reason: "start_blocked", cost: null, path: []})'
call PUT "$map/sessions/a" '{"start": [0, 0], "goal": [1, 0]}'
check 'goal_blocked' 200 'is({status: "no_path", reason: "goal_blocked", cost: null, path: []})'
call PUT "$map/sessions/a" '{"start": [0, 0], "goal": [0, 0]}'
check 'arrived' 200 'is({status: "arrived", cost: 0, length: 0, path: [[0, 0]]}) and (has("reason") | not)'
call PUT "$map/sessions/a" '{"start": [0, 0]}'
check 'a PUT without a goal parks' 200 'is({status: "parked", goal: null, cost: null, length: null, path: []})'

plan '["...", "##.", "##."]' '{"start": [0, 0], "goal": [2, 2]}'
check 'the path is waypoints, without stats' 201 '.path == [[0, 0], [2, 0], [2, 2]] and (has("stats") | not)'
default_form=$body
call GET "$map/sessions/a?path=waypoints&stats=false"
check_lines 'the defaults can be spelt out' "$default_form"
call GET "$map/sessions/a?path=cells"
check 'path=cells' 200 '.path == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]]'
call GET "$map/sessions?path=none"
check 'path=none' 200 '.routes | map([has("path"), .cost]) == [[false, 4]]'
call PUT "$map/sessions/b?stats=true" '{"start": [0, 0], "goal": [2, 2]}'
check 'stats of a first plan' 201 '.stats | keys == ["expanded", "memory_bytes", "search", "time_us"] and .search == "jumps" and .expanded > 0'
call POST "$map/sessions/b/position?stats=true" '{"position": [1, 0]}'
check 'a position on the route needs no search' 200 '.stats.expanded == 0 and .stats.search == null and .cost == 3'

plan '["...", ".#.", "..."]' '{"start": [0, 1], "goal": [2, 1]}'
for row in 0 2; do
    delta "{\"cell\": [1, $row], \"blocked\": true}"
    delta "{\"cell\": [1, $row], \"blocked\": false}"
    check 'an equally cheap way does not displace the route' 200 'is({changed: 1, routes: []})'
done
