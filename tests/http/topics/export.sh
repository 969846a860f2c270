# shellcheck shell=bash disable=SC2154
# An export, uploaded again, is the same map.

# Uploads the export of $map as a new map, which becomes $map.
copy_map() {
    given GET "$map/export"
    exported=$body
    echo "$exported" >"$scratch/export"
    new_map "@$scratch/export"
    call GET "$map/export"
    check_lines 'the copy exports the same' "$exported"
}

new_map '{"width": 3, "height": 2, "walls": [[1, 0]]}'
call GET "$map/export"
check 'an untouched map is its rows' 200 '. == {rows: [".#.", "..."]}'
check_header ETag "\"$v\""

new_map '{"rows": ["4....", ".#?#.", "....."]}'
delta '{"rect": [1, 0, 3, 0], "cost": 2.25}, {"cells": [[2, 2], [1, 1]], "blocked": true}, {"cell": [0, 0], "wall": true}'
copy_map
check 'walls are in the rows, and blocks and costs in changes' 200 'is({rows: ["#....", ".#?#.", "....."], changes: [
    {cell: [1, 1], blocked: true}, {cell: [2, 2], blocked: true}, {rect: [1, 0, 3, 0], cost: 2.25}]})'
delta '{"cells": [[0, 0], [1, 1]], "wall": false}'
call GET "$map/picture.txt"
check_lines 'the cost and the block under walls came along' '4222.' '.X?#.' '..X..'

# 60,000 runs: every second column of 400 x 300.
columns='{"rect": [0, 0, 0, 299], "blocked": true}'
for ((x = 2; x < 400; x += 2)); do
    columns+=", {\"rect\": [$x, 0, $x, 299], \"cost\": 2.5}"
done
new_map '{"width": 400, "height": 300}'
delta "$columns"', {"rect": [397, 299, 399, 299], "blocked": true}'
copy_map
check 'many changes become layers' 200 'keys == ["layers", "rows"] and (.layers | keys) == ["blocks", "costs"]'
call GET "$map"
check 'the layers carry the blocks' 200 '.cells.blocked == 303'
call PUT "$map/sessions/a" '{"start": [1, 7], "goal": [399, 7]}'
check 'the layers carry the costs' 201 '.cost == 199 * 3.5'

new_map '{"floors": [["...", "..."], {"rows": ["..", "2#", ".."], "origin": [5, 6, 0.5]}], "resolution": 0.25,
    "lifts": [{"places": [[0, 0, 0], [0, 0, 1]], "cost": 1.5}], "stations": {"dock": [{"x": 0.6, "y": 0.1, "yaw": 3}]}}'
given PUT "$map/zones/z" '{"polygon": [[0, 0, 1], [1, 0, 1], [0, 1, 1]], "max_speed": 0.3, "types": ["tug"]}'
given POST "$map/deltas" '{"source": "lidar", "changes": [{"cell": [1, 2, 1], "blocked": true}]}'
delta '{"cell": [1, 1], "blocked": true}'
copy_map
check 'floors, lifts, stations and zones are exported' 200 '.floors[1] == {rows: ["..", "2#", ".."], resolution: 0.25,
    origin: [5, 6, 0.5]} and .lifts == [{cost: 1.5, places: [[0, 0, 0], [0, 0, 1]]}] and .zones[0].types == ["tug"] and
    .stations == [{station: "dock", places: [{x: 0.6, y: 0.1, yaw: 3}]}]'
delta '{"cells": [[1, 2, 1], [1, 1, 0]], "blocked": false}'
check 'a block keeps its source through an export' 200 '.changed == 1'
