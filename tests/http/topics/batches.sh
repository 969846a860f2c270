# shellcheck shell=bash disable=SC2154
# Many reports in one call.

new_map "$HALL"
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0]}'
given PUT "$map/sessions/b" '{"start": [0, 2], "goal": [4, 2], "seq": 5}'
given PUT "$map/sessions/silent" '{"start": [0, 1], "goal": [4, 1]}'

call POST "$map/positions" '{"reports": []}'
check 'an empty batch' 200 '. == {routes: [], errors: []}'
call POST "$map/positions" '{"reports": [{"session": "b", "position": [1, 2], "seq": 6},
    {"session": "a", "position": [1, 0], "goal": [3, 0]}, {"session": "b", "position": [0, 2], "seq": 5}]}'
check 'answers each report, in order' 200 '.errors == [] and (.routes | map([.session, .position, .cost, .ignored])) ==
    [["b", [1, 2], 3, null], ["a", [1, 0], 2, null], ["b", [1, 2], 3, true]]'

call POST "$map/positions" '{"reports": [{"session": "ghost", "position": [0, 0]}, {"session": "b", "postion": [2, 2]},
    {"session": "a", "position": [2, 0]}, {"session": "b", "position": [5, 0]}, {"position": [0, 0]}, 7,
    {"session": "a b", "position": [0, 0]}, {"session": "b", "position": [2, 2], "goal": [0, 3], "seq": 9}]}'
check 'a bad report fails alone' 200 '(.routes | map([.session, .position])) == [["a", [2, 0]]] and
    (.errors | map([.index, .session, .status, .code, .pointer])) == [
        [0, "ghost", 404, "session_not_found", "/reports/0/session"],
        [1, "b", 422, "unknown_key", "/reports/1/postion"],
        [3, "b", 422, "off_map", "/reports/3/position"],
        [4, null, 422, "missing_key", "/reports/4/session"],
        [5, null, 422, "bad_value", "/reports/5"],
        [6, null, 422, "bad_id", "/reports/6/session"],
        [7, "b", 422, "off_map", "/reports/7/goal"]]'
call GET "$map/sessions/b"
check 'bad reports change nothing' 200 'is({position: [1, 2], goal: [4, 2], seq: 6})'

freeze
call POST "$map/positions" '{}'
refused 422 missing_key /reports 'an array'
call POST "$map/positions" '{"reports": {"session": "a", "position": [0, 0]}}'
refused 422 bad_value /reports 'an array'
given GET /v1
remember most max_reports
jq -cn "{reports: [range($most + 1) | {session: \"a\", position: [0, 0]}]}" >"$scratch/reports"
call POST "$map/positions" "@$scratch/reports"
refused 413 too_large /reports max_reports
