# shellcheck shell=bash disable=SC2154
# Deltas that are refused whole.

new_map "$HALL"
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0]}'
freeze

# change_refused CHANGE STATUS CODE POINTER_WITHIN_IT WORDS: it comes after a good change, which must not apply.
change_refused() {
    delta '{"cell": [2, 0], "blocked": true}, '"$1"
    refused "$2" "$3" "/changes/1$4" "$5"
}

change_refused '{"cell": [0, 0], "bloked": true}' 422 unknown_key /bloked blocked
change_refused '{"cell": [0, 0], "a/b~": true}' 422 unknown_key /a~1b~0 'not a known key'
change_refused '{"node": "n1", "blocked": true}' 422 needs_graph /node 'this map is a grid'
change_refused '{"lane": ["n1", "n2"], "blocked": true}' 422 needs_graph /lane 'this map is a grid'
change_refused '[0, 0]' 422 bad_value '' 'an object'
change_refused '{"blocked": true}' 422 missing_key '' where
change_refused '{"cell": [0, 0], "cells": [], "blocked": true}' 422 bad_value '' 'exactly one'
change_refused '{"cell": [0, 0]}' 422 missing_key '' 'what changes'
change_refused '{"cell": [0, 0], "blocked": "false"}' 422 bad_value /blocked 'true or false'
change_refused '{"cell": [0, 0], "wall": 1}' 422 bad_value /wall 'true or false'
change_refused '{"cell": [0, 0], "cost": 0.99}' 422 bad_value /cost '1 to 255'
change_refused '{"cell": [0, 0], "cost": 255.01}' 422 bad_value /cost '1 to 255'
change_refused '{"cell": [0], "cost": 2}' 422 bad_value /cell '[x, y]'
change_refused '{"cell": [0, 1.5], "cost": 2}' 422 bad_value /cell/1 'whole number'
change_refused '{"cell": [-1, 0], "cost": 2}' 422 off_map /cell -1
change_refused '{"cell": [4294967296, 0], "cost": 2}' 422 off_map /cell 4294967296
change_refused '{"cell": [5, 0], "cost": 2}' 422 off_map /cell '[4, 2]'
change_refused '{"cells": [[4, 2], [4, 3]], "cost": 2}' 422 off_map /cells/1 '[4, 3]'
change_refused '{"cells": [0, 0], "cost": 2}' 422 bad_value /cells/0 '[x, y]'
change_refused '{"rect": [0, 0, 5, 2], "cost": 2}' 422 off_map /rect '[5, 2]'
change_refused '{"rect": [0, 0, 1], "cost": 2}' 422 bad_value /rect '[x0, y0, x1, y1]'

call POST "$map/deltas" '{}'
refused 422 missing_key /changes 'an array'
call POST "$map/deltas" '{"cell": [2, 0], "blocked": true}'
refused 422 unknown_key /cell changes

new_map '{"width": 1000, "height": 1000}'
given GET /v1
remember most max_delta_cells
freeze
whole_map='{"rect": [0, 0, 999, 999], "blocked": true}'
changes=$whole_map
for ((cells = 1000000; cells <= most; cells += 1000000)); do
    changes+=", $whole_map"
done
delta "$changes"
refused 413 too_large /changes max_delta_cells
