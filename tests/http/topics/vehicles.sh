# shellcheck shell=bash disable=SC2154
# Bodies, turns, speeds and floors.

new_map '{"rows": [".........", ".........", ".........", "###.#...#", ".........", ".........", "........."]}'
call PUT "$map/sessions/a" '{"start": [3, 1], "goal": [3, 5]}'
check 'a point takes the narrow door' 201 '.cost == 4'
call POST "$map/sessions/a/position" '{"position": [3, 1], "vehicle": {"radius": 1.2}}'
check 'a wide load replans through the wide one' 200 '.cost == 10 and any(.path[]; .[0] == 6)'
call POST "$map/sessions/a/position" '{"position": [3, 1], "vehicle": {"radius": null}}'
check 'null restores a default' 200 '.cost == 4'

new_map '{"width": 9, "height": 5}'
call PUT "$map/sessions/a?path=smooth" '{"start": [0, 0], "goal": [4, 3], "vehicle": {"speed": 2}}'
check 'a smooth path goes at any angle' 201 'is({path: [[0, 0], [4, 3]], length: 5, eta_s: 2.5})'
call PUT "$map/sessions/b" '{"start": [0, 0], "goal": [4, 3], "vehicle": {"moves": 4, "turn_cost": 2.5}}'
check 'a turn has its cost' 201 'is({cost: 9.5, length: 7}) and (.path | length) == 3'
call PUT "$map/sessions/c" '{"start": [0, 4], "goal": [8, 4], "vehicle": {"switch_margin": 0.2}}'
delta '{"cell": [4, 4], "cost": 2.5}'
check 'a switch margin keeps a route that is nearly the best' 200 '.routes[] | select(.session == "c") |
    is({cost: 9.5, path: [[0, 4], [8, 4]]})'

freeze
for wrong in '"radius": -1' '"unknown": "free"' '"loaded": 1' '"speed": 0' '"switch_margin": 20'; do
    call POST "$map/sessions/a/position" "{\"position\": [0, 0], \"vehicle\": {$wrong}}"
    refused 422 bad_value "/vehicle/$(cut -d'"' -f2 <<<"$wrong")" 'must be'
done

new_map '{"floors": [["....."], ["....."], ["....."]], "lifts": [{"places": [[0, 0, 0], [0, 0, 1]], "cost": 2},
    {"places": [[4, 0, 0], [4, 0, 1]], "cost": 9}]}'
check 'a floor with no lift is warned of' 201 '.floors == 3 and .warnings == ["No lift stops on floor 2."]'
call PUT "$map/sessions/a" '{"start": [3, 0], "goal": [3, 0, 1]}'
check 'the lift is chosen by the whole cost' 201 'is({cost: 8, length: 6, path: [[3, 0, 0], [0, 0, 0], [0, 0, 1], [3, 0, 1]]})
    and [.segments[].lift] == [null, true, null]'
delta '{"cell": [0, 0, 1], "blocked": true}'
check 'a blocked landing sends it to the other lift' 200 '.routes[0].cost == 11'
given POST "$map/sessions/a/position" '{"position": [4, 0, 1]}'
freeze
call POST "$map/sessions/a/position" '{"position": [3, 0]}'
refused 422 missing_key /position floor
call POST "$map/sessions/a/goal" '{"goal": [0, 0, 3]}'
refused 422 off_map /goal 'floors are 0 to 2'
call PUT "$map" '{"floors": [["."], ["."]], "lifts": [{"places": [[0, 0], [0, 0]], "cost": 1}]}'
refused 422 bad_value /lifts/0/places/1 'second place on floor 0'
