# shellcheck shell=bash disable=SC2154
# picture.txt

new_map '{"rows": ["......", ".###?.", "..3..."]}'
delta '{"cell": [3, 2], "blocked": true}, {"cell": [4, 2], "cost": 10}'
given PUT "$map/sessions/a" '{"start": [0, 2], "goal": [5, 1]}'
call GET "$map/picture.txt"
check_lines 'draws every kind of cell, and the route' '******' '*###?G' 'S.3X+.'
check_header Content-Type 'text/plain; charset=utf-8'
call GET "$map/picture.txt?rect=1,1,3,2"
check_lines 'rect includes both corners' '###' '.3X'
call GET "$map/picture.txt?rect=%5B99,99,4,1%5D"
check_lines 'rect is cut to the map, with its corners in any order' '?G' '+.'
call GET "$map/picture.txt?rect=2,2,3,2&scale=2"
check_lines 'scale 2 draws a cell as four letters' '33XX' '33XX'
call GET "$map/picture.txt?scale=0.5"
check_lines 'scale 0.5 shows the most important of four cells' '**G' 'SX+'

freeze
call GET "$map/picture.txt?rect=6,0,9,2"
refused 422 off_map - '[5, 2]'
call GET "$map/picture.txt?rect=1,2,3"
refused 422 bad_value - 'x0,y0,x1,y1'
call GET "$map/picture.txt?scale=0"
refused 422 bad_value - '?scale'

new_map '{"width": 100, "height": 100}'
freeze
call GET "$map/picture.txt?scale=64"
refused 413 too_large - '6400 x 6400'
