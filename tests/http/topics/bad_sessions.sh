# shellcheck shell=bash disable=SC2154
# Session bodies that are refused.

new_map "$HALL"
session=$map/sessions/a
given PUT "$session" '{"start": [0, 0], "goal": [4, 0], "seq": 1}'
freeze

call PUT "$map/sessions/new" '{"start": [0, 0], "goal": [0, 3]}'
refused 422 off_map /goal '[0, 3]'
call PUT "$session" '{"start": [5, 0]}'
refused 422 off_map /start '[5, 0]'
call PUT "$session" '{"goal": [4, 2]}'
refused 422 missing_key /start '[x, y]'
call PUT "$session" '{"start": [0, 0], "gaol": [4, 2]}'
refused 422 unknown_key /gaol goal
call PUT "$session" '{"start": ["0", "0"]}'
refused 422 bad_value /start/0 'whole number'
call PUT "$session" '{"start": [0, 0], "vehicle": {"moves": 6}}'
refused 422 bad_value /vehicle/moves '4 or 8'
call PUT "$session" '{"start": [0, 0], "vehicle": {"move": 4}}'
refused 422 unknown_key /vehicle/move moves
call PUT "$session" '{"start": [0, 0], "vehicle": "forklift"}'
refused 422 bad_value /vehicle 'an object'

call POST "$session/position" '{"seq": 2}'
refused 422 missing_key /position '[x, y]'
call POST "$session/position" '{"position": [0, 3], "seq": 2}'
refused 422 off_map /position '[0, 3]'
call POST "$session/position" '{"position": [1, 0], "goal": [9, 9], "seq": 2}'
refused 422 off_map /goal '[9, 9]'
for seq in -1 2.5 '"2"'; do
    call POST "$session/position" "{\"position\": [1, 0], \"seq\": $seq}"
    refused 422 bad_value /seq 'whole number'
done
for key in stopped hold; do
    call POST "$session/position" "{\"position\": [1, 0], \"$key\": \"yes\"}"
    refused 422 bad_value "/$key" 'true or false'
done

call POST "$session/goal" '{}'
refused 422 missing_key /goal 'null to park'
call POST "$session/goal" '{"goal": [5, 2]}'
refused 422 off_map /goal '[5, 2]'
call POST "$session/goal" '{"goal": [4, 2], "position": [1, 0]}'
refused 422 unknown_key /position goal
