# shellcheck shell=bash disable=SC2154
# Deltas: their shapes, the three layers, the routes in the reply, and If-Match.

new_map '{"width": 5, "height": 3}'
delta '{"cell": [0, 0], "blocked": true}, {"cells": [[2, 0], [4, 0], [2, 0]], "wall": true},
    {"rect": [1, 2, 0, 1], "cost": 3}, {"rect": [[3, 2], [4, 2]], "blocked": true}, {"cells": [], "blocked": true}'
check 'counts each changed cell once' 200 '. == {version: (v + 1), changed: 9, routes: []}'
check_header ETag "\"$((v + 1))\""
call GET "$map/picture.txt"
check_lines 'cell, cells and both forms of rect' 'X.#.#' '33...' '33.XX'
call GET "$map"
check 'the summary counts walls and blocks alike' 200 '.cells == {free: 10, blocked: 5, unknown: 0}'
delta '{"cell": [0, 0], "blocked": true}'
check 'repeating is harmless' 200 'is({version: (v + 1), changed: 0})'
delta ''
check 'no changes change nothing' 200 'is({version: (v + 1), changed: 0})'
delta '{"cell": [1, 0], "blocked": true}, {"cell": [1, 0], "blocked": false}'
check 'changes apply in order' 200 'is({version: (v + 1), changed: 0, walls_kept: 0})'

new_map '{"rows": [".#?4"]}'
delta '{"rect": [0, 0, 2, 0], "blocked": true, "cost": 6}'
delta '{"rect": [0, 0, 3, 0], "blocked": false}, {"cell": [1, 0], "blocked": false}'
check 'lifting blocks counts the walls that stay' 200 'is({changed: 3, walls_kept: 1})'
call GET "$map/picture.txt"
check_lines 'lifting a block leaves walls, unknown cells and costs' '6#?4'
delta '{"cell": [0, 0], "blocked": true}, {"rect": [0, 0, 3, 0], "wall": false}'
call GET "$map/picture.txt"
check_lines 'removing a wall leaves blocks, unknown cells and costs' 'X6?4'
delta '{"rect": [2, 0, 3, 0], "wall": true}'
delta '{"rect": [2, 0, 3, 0], "wall": false}, {"cell": [0, 0], "cost": 2}'
call GET "$map/picture.txt"
check_lines 'a wall ends unknown and keeps the uploaded cost; a cost lifts no block' 'X664'
delta '{"rect": [0, 0, 2, 0], "blocked": false, "cost": 1}, {"cell": [3, 0], "cost": 9}, {"cell": [3, 0], "cost": 4}'
call GET "$map/export"
check 'setting the uploaded cost again leaves no trace' 200 '. == {rows: ["...4"]}'

new_map "$HALL"
given PUT "$map/sessions/other" '{"start": [0, 0], "goal": [0, 2]}'
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0]}'
remember r revision
delta '{"cell": [2, 0], "blocked": true}'
check 'the reply holds exactly the changed routes, replanned' 200 '. == {version: (v + 1), changed: 1, routes: [
    {session: "a", revision: (r + 1), map_version: (v + 1), status: "ok", position: [0, 0], goal: [4, 0], cost: 8,
     length: 8, path: [[0, 0], [0, 2], [4, 2], [4, 0]]}]}'
delta '{"cell": [3, 0], "blocked": true}'
check 'a change beside every route changes none' 200 'is({version: (v + 2), routes: []})'
delta '{"cell": [2, 2], "cost": 2.504}'
check 'a cost is kept to 0.01, and a dearer route is news' 200 '.routes | map({cost, length}) == [{cost: 9.5, length: 8}]'
delta '{"cell": [2, 2], "wall": true}'
check 'a wall from edge to edge leaves no path' 200 '.routes | map(is({status: "no_path", reason: "unreachable"})) == [true]'
call POST "$map/deltas?path=cells" '{"changes": [{"rect": [0, 0, 4, 0], "blocked": false}]}'
check 'the route returns when the way opens' 200 '.routes | map(.path) == [[[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]]]'

new_map "$HALL"
freeze
delta '{"cell": [0, 0], "cost": 2}' --header "If-Match: \"$((v + 1))\""
refused 412 stale_version - "version $v"
check_header ETag "\"$v\""
delta '{"cell": [0, 0], "cost": 2}' --header 'If-Match: yesterday'
refused 412 stale_version - If-Match
call PUT "$map" '{"rows": ["."]}' --header 'If-Match: "0"'
refused 412 stale_version - "version $v"
call DELETE "$map" '' --header 'If-Match: "0"'
refused 412 stale_version - "version $v"
call PUT "$map/sessions/a" '{"start": [0, 0]}' --header "If-Match: \"$v\""
refused 422 unsupported - seq
delta '{"cell": [0, 0], "cost": 2}' --header "If-Match: \"$v\""
check 'If-Match takes the ETag' 200 '.version == v + 1'
delta '{"cell": [0, 0], "cost": 3}' --header "If-Match: \"0\", W/\"$((v + 1))\""
check 'If-Match takes a list, and a weakened tag' 200 '.version == v + 2'
call PUT "$map" "$HALL" --header 'If-Match: *'
check 'If-Match takes *' 200 '.version == v + 3'
call DELETE "$map" '' --header "If-Match: \"$((v + 3))\""
check 'a conditional delete' 204
freeze
call PUT "$map" "$HALL" --header 'If-Match: *'
refused 412 stale_version - 'no map'
