# shellcheck shell=bash disable=SC2154
# A session's life: positions, goals, seq, revisions and since.

new_map "$HALL"
session=$map/sessions/Agv_1.a:b-c
call PUT "$session" '{"start": [0, 0], "goal": [4, 1]}'
check 'opens' 201 'del(.revision) == {session: "Agv_1.a:b-c", map_version: v, status: "ok", position: [0, 0],
    goal: [4, 1], cost: 5, length: 5, path: [[0, 0], [4, 0], [4, 1]]}'
remember r revision
opened=$body
call GET "${session/:/%3A}"
check_lines 'reads back, also with an encoded id' "$opened"
call PUT "$session" '{"start": [0, 0], "goal": [4, 1], "vehicle": null, "seq": null}'
check_lines 'repeating a PUT changes nothing, and null is absent' "$opened"
call POST "$session/position" '{"position": [2, 0]}'
check 'driving on keeps the revision' 200 'is({revision: r, cost: 3, path: [[2, 0], [4, 0], [4, 1]]})'
call POST "$session/position" '{"position": [1, 2]}'
check 'leaving the route replans' 200 'is({revision: (r + 1), cost: 4, path: [[1, 2], [4, 2], [4, 1]]})'
call POST "$session/position" '{"position": [4, 1]}'
check 'arrives' 200 'is({revision: (r + 2), status: "arrived", path: [[4, 1]]})'
call POST "$session/goal" '{"goal": [3, 0]}'
check 'a new goal' 200 'is({revision: (r + 3), status: "ok", path: [[4, 1], [4, 0], [3, 0]]})'
call POST "$session/goal" '{"goal": null}'
check 'a null goal parks' 200 'is({revision: (r + 4), status: "parked", position: [4, 1], goal: null})'
call POST "$session/position" '{"position": [0, 0], "goal": [0, 2]}'
check 'a report may bring a goal' 200 'is({revision: (r + 5), path: [[0, 0], [0, 2]]})'
call POST "$session/position" '{"position": [0, 1], "goal": null}'
check 'a report may park' 200 'is({revision: (r + 6), status: "parked", position: [0, 1]})'
call DELETE "$session"
check 'deletes' 204
call GET "$map/sessions"
check 'a deleted session is not listed' 200 '. == {version: v, routes: []}'
call PUT "$session" '{"start": [0, 0]}'
check 'revisions go on rising after a deletion' 201 '.revision > r + 6'

new_map '{"width": 3, "height": 3}'
session=$map/sessions/a
given PUT "$session" '{"start": [0, 0], "goal": [2, 2], "seq": 10}'
call POST "$session/position" '{"position": [0, 0], "vehicle": {"moves": 4}, "seq": 11}'
check 'a report may change the vehicle' 200 'is({seq: 11, cost: 4}) and (has("ignored") | not)'
for seq in 11 3; do
    call POST "$session/position" "{\"position\": [1, 1], \"goal\": null, \"seq\": $seq}"
    check "seq $seq is not above 11" 200 'is({ignored: true, seq: 11, position: [0, 0], goal: [2, 2]})'
done
call POST "$session/position" '{"position": [1, 1]}'
check 'a report without seq applies, and the vehicle lasts' 200 'is({seq: 11, position: [1, 1], cost: 2})'
call PUT "$session" '{"start": [0, 0], "goal": [2, 2]}'
check 'a PUT resets the vehicle, but not seq' 200 'is({seq: 11, cost: 2.828427})'
given PUT "$session" '{"start": [0, 0], "goal": [2, 2], "seq": 0}'
call POST "$session/position" '{"position": [1, 1], "seq": 1}'
check 'a PUT with seq sets it back' 200 'is({seq: 1, position: [1, 1]})'

new_map "$HALL"
given PUT "$map/sessions/top" '{"start": [0, 0], "goal": [4, 0]}'
given PUT "$map/sessions/side" '{"start": [0, 0], "goal": [0, 2]}'
delta '{"cell": [2, 0], "blocked": true}'
delta '{"cell": [3, 0], "blocked": true}'
# since, as versions after the upload, and the sessions that it gives. The map is now 2 versions on.
for row in '0 ["side", "top"]' '1 ["top"]' '2 []' '3 ["side", "top"]'; do
    call GET "$map/sessions?since=$((v + ${row%% *}))"
    check "since=v+${row%% *}" 200 ".version == v + 2 and (.routes | map(.session) | sort) == ${row#* }"
done
given POST "$map/sessions/top/position" '{"position": [0, 1]}'
given POST "$map/sessions/side/goal" '{"goal": [1, 0]}'
call GET "$map/sessions?since=$((v + 2))"
check 'since gives a new goal, but not driving on' 200 '.routes | map({session, map_version}) ==
    [{session: "side", map_version: (v + 2)}]'
