# shellcheck shell=bash disable=SC2154
# Wrong paths, methods, ids, parameters and JSON.

new_map "$HALL"
given PUT "$map/sessions/a" '{"start": [0, 0], "goal": [4, 0]}'
freeze

call GET /v1/map
refused 404 not_found - /openapi.yaml
call GET "$map/deltas"
refused 405 method_not_allowed - 'takes POST'
check_header Allow POST
call POST "$map-absent/deltas" '{"changes": []}'
refused 404 map_not_found - "$map_id-absent"
call DELETE "$map-absent"
refused 404 map_not_found - "$map_id-absent"
call POST "$map/sessions/b/position" '{"position": [0, 0]}'
refused 404 session_not_found - "PUT $map/sessions/b"
call DELETE "$map/sessions/b"
refused 404 session_not_found - 'no session'

printf -v longest %064d 0
for id in 'a%20b' 'a%2Fb' 'a%00' '%C3%A4' "${longest}0"; do
    call PUT "$map/sessions/$id" '{"start": [0, 0]}'
    refused 422 bad_id - "$id"
done
call PUT "$map+" "$HALL"
refused 422 bad_id - 'map id'

call DELETE "$map/sessions/a?path=none"
refused 422 unknown_key - '?path'
call POST "$map/sessions/a/goal?paht=none" '{"goal": null}'
refused 422 unknown_key - '?paht'
call POST "$map/sessions/a/goal?path=all" '{"goal": null}'
refused 422 bad_value - cells
call GET "$map/sessions?stats=yes"
refused 422 bad_value - 'true or false'
call GET "$map/sessions?since=-1"
refused 422 bad_value - '?since'

call POST "$map/deltas"
refused 400 bad_json - empty
call POST "$map/deltas" $'{"changes": [\n{"cell": [2, 0], "blocked": true},\n]}'
refused 400 bad_json 3 'line 3'
call POST "$map/deltas" '{"changes": [{"cell": [2, 0], "blocked": true}]} {}'
refused 400 bad_json 1 'end of file'
delta '{"cell": [2, 0], "blocked": true, "blocked": false}'
refused 400 bad_json 1 duplicate
delta '{"cell": [2, 0], "cost": NaN}'
refused 400 bad_json 1 NaN
call POST "$map/deltas" "'{changes:[]}'"
refused 400 bad_json 1 'single quotes'
printf '\xff\xfe{\0}\0' >"$scratch/utf-16"
call POST "$map/deltas" "@$scratch/utf-16"
refused 400 bad_json - UTF-16
call POST "$map/deltas" '[{"cell": [2, 0], "blocked": true}]'
refused 422 bad_value '' object
printf -v brackets %2000s ''
delta "${brackets// /[}"
refused 413 too_large - max_json_depth

call PUT "$map/sessions/$longest" '{"start": [0, 0]}'
check 'an id may have 64 letters' 201 '.session | length == 64'
