# shellcheck shell=bash disable=SC2154
# Uploads that are refused, and leave the map that they would replace.

new_map "$HALL"
freeze

# upload_refused BODY STATUS CODE WHERE WORDS
upload_refused() {
    call PUT "$map" "$1"
    refused "${@:2}"
}

upload_refused '' 400 bad_map - empty
upload_refused $'.....\n.###.\n' 400 bad_map - 'no known format'
upload_refused '{"rows": ["...", "..' 400 bad_json 1 'line 1'
upload_refused '{}' 422 missing_key '' 'needs rows'
upload_refused '{"row": ["."]}' 422 unknown_key /row rows
upload_refused '{"rows": []}' 422 bad_value /rows 'at least one row'
upload_refused '{"rows": "..."}' 422 bad_value /rows 'an array'
upload_refused '{"rows": ["..", [0, 1]]}' 422 bad_value /rows/1 'a string'
upload_refused '{"rows": ["...", "...", ".."]}' 422 bad_value /rows/2 'has 2 cells'
upload_refused '{"rows": ["...", ".0."]}' 422 bad_value /rows/1 "'0' in column 1"
upload_refused '{"rows": ["...", "..█"]}' 422 bad_value /rows/1 'column 2'
upload_refused '{"rows": ["..."], "width": 4}' 422 bad_value /width 'must be 3'
upload_refused '{"width": 3}' 422 missing_key /height 'whole number'
upload_refused '{"width": 0, "height": 3}' 422 bad_value /width 'from 1'
upload_refused '{"width": 3, "height": 2, "walls": [[2, 1], [1, 2]]}' 422 off_map /walls/1 '[2, 1], as [column, row]'
upload_refused '{"width": 3, "height": 2, "walls": [1, 1]}' 422 bad_value /walls/0 '[x, y]'
upload_refused '{"width": 100000, "height": 100000}' 413 too_large - max_map_cells
upload_refused '{"width": 4294967296, "height": 4294967296}' 413 too_large - max_map_cells
upload_refused '{"rows": ["."], "changes": [{"cell": [1, 0], "cost": 2}]}' 422 off_map /changes/0/cell '[1, 0]'
upload_refused '{"rows": ["."], "layers": {"costs": "C"}}' 422 bad_value /layers/costs export
upload_refused '{"rows": ["."], "layers": {"blocks": "CC"}}' 422 bad_value /layers/blocks export

header=$'type octile\nheight 2\nwidth 3\nmap\n'
upload_refused "${header//$'\n'/}......" 400 bad_map - --data-binary
upload_refused "${header/2/two}" 400 bad_map 2 'height two'
upload_refused "$header"$'...\n..\n' 422 bad_value 6 'has 2 cells'
upload_refused "$header"$'.x.\n...\n' 422 bad_value 5 "'x' in column 1"
upload_refused "$header"$'...\n' 422 bad_value 5 'cut short'
upload_refused "$header"$'...\n...\n...\n' 422 bad_value 7 'more rows'

name_map
freeze
upload_refused '{"rows": ["..", "."]}' 422 bad_value /rows/1 'same length'
