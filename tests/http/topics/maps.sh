# shellcheck shell=bash disable=SC2154
# Uploading, listing, replacing and deleting maps.

name_map
call PUT "$map" '{"rows": ["..3..", ".##?.", "....."]}'
check 'uploads rows' 201 'del(.version) == {map: map_id, kind: "grid", width: 5, height: 3,
    cells: {free: 12, blocked: 2, unknown: 1}, sessions: 0, warnings: []}'
remember v version
check_header ETag "\"$v\""
summary=$body
call GET "$map"
check_lines 'the summary is what the upload answered' "$summary"
call GET /v1/maps
check 'the list holds the summary, and is sorted' 200 ".maps | any(. == $summary) and . == sort_by(.map)"
call GET "$map/picture.txt"
check_lines 'row 0 is the first row of text' '..3..' '.##?.' '.....'

new_map '{"width": 4.0, "height": 2, "walls": [[3, 0], [0, 1.0], [3, 0]]}'
call GET "$map/picture.txt"
check_lines 'walls are [column, row], may repeat, and 1.0 is whole' '...#' '#...'

new_map '{"width": 1, "height": 1}'
check 'walls may be left out' 201 '.cells == {free: 1, blocked: 0, unknown: 0}'

new_map $'type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n'
call GET "$map/picture.txt"
check_lines 'reads every letter of a Moving AI map' '...#' '###.'

new_map $'\xef\xbb\xbftype octile\r\nwidth 3\r\nheight 2\r\nmap\r\n.@.\r\n@..'
call GET "$map/picture.txt"
check_lines 'reads a Moving AI map saved on Windows' '.#.' '#..'

name_map
call PUT "$map" $'\xef\xbb\xbf{"rows": ["#?"]}' --header 'Content-Type: image/png' --header 'Transfer-Encoding: chunked'
check 'reads chunked JSON whatever its type, and warns if no cell is free' 201 '.warnings == ["No cell is free."]'
remember v version
call PUT "$map" "$HALL"
check 'a map that holds nothing may change size' 200 'is({version: (v + 1), width: 5, height: 3, routes: []})'

new_map "$HALL"
given PUT "$map/sessions/top" '{"start": [0, 0], "goal": [4, 0]}'
given PUT "$map/sessions/side" '{"start": [0, 0], "goal": [0, 1]}'
delta '{"cell": [1, 2], "blocked": true}, {"cell": [3, 2], "cost": 7}, {"cell": [2, 2], "wall": true}'
call PUT "$map" '{"rows": [".5...", ".....", "....."]}'
check 'replacing answers with the routes that changed' 200 'is({version: (v + 2), sessions: 2}) and
    (.routes | map({session, cost})) == [{session: "top", cost: 4.828427}]'
given DELETE "$map/sessions/top"
given DELETE "$map/sessions/side"
call GET "$map/picture.txt"
check_lines 'replacing keeps blocks and costs, and drops wall edits' '.5...' '.....' '.X.7.'

for kept in 'POST deltas {"changes":[{"cell":[0,0],"blocked":true}]}' 'POST deltas {"changes":[{"cell":[0,0],"cost":2}]}' \
    'PUT sessions/a {"start":[0,0]}'; do
    read -r method path content <<<"$kept"
    new_map "$HALL"
    given "$method" "$map/$path" "$content"
    freeze
    call PUT "$map" '{"width": 6, "height": 3}'
    refused 409 map_conflict - '6 x 3'
done

call GET "$map"
remember v version
call DELETE "$map"
check 'deletes' 204
call GET /v1/maps
check 'a deleted map is not listed' 200 '.maps | all(.map != map_id)'
call PUT "$map" "$HALL"
check 'an id used again has no sessions, and a higher version' 201 '.sessions == 0 and .version > v'
