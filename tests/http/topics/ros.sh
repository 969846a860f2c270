# shellcheck shell=bash disable=SC2154
# A saved SLAM map, from its files to a route.

printf '%s\n' 'image: map.pgm' 'resolution: 0.5' 'origin: [-1, -1, 0]' 'negate: 0' 'occupied_thresh: 0.65' \
    'free_thresh: 0.196' >"$scratch/map.yaml"
printf 'P2 4 3 255\n254 254 254 205\n254 0 254 254\n254 254 254 254\n' >"$scratch/map.pgm"
name_map
call PUT "$map" '' -F "yaml=@$scratch/map.yaml" -F "image=@$scratch/map.pgm"
check 'a ROS map is its two files' 201 'is({resolution: 0.5, origin: [-1, -1, 0], cells: {free: 10, blocked: 1, unknown: 1}})'

freeze
call PUT "$map/sessions/a" '{"start": {"x": -0.75, "y": -0.75}}'
refused 422 missing_key /vehicle/radius 'ROS map'
call PUT "$map/sessions/a" '{"start": [0, 0], "vehicle": {"radius": 0.2}}'
refused 422 wrong_units /start '?units=cells'
call PUT "$map/sessions/a" '{"start": {"x": 0, "y": 0}, "vehicle": {"radius": 300}}'
refused 422 bad_value /vehicle/radius metres
call PUT "$map" '' -F "yaml=@$scratch/map.yaml"
refused 422 missing_key - image

call PUT "$map/sessions/a?units=cells" '{"start": [0, 0], "goal": [3, 2], "vehicle": {"radius": 0.2}}'
check 'row 0 is the bottom of the image, and unknown space is closed' 201 '.reason == "goal_blocked"'
call POST "$map/sessions/a/position?units=cells" '{"position": [0, 0], "vehicle": {"unknown": 3}}'
check 'unknown space may be a cost' 200 '.status == "ok" and .cost > .length'

given GET "$map/export"
gzip <<<"$body" >"$scratch/export.gz"
name_map
call PUT "$map" "@$scratch/export.gz" -H 'Content-Encoding: gzip'
check 'a body may be compressed' 201 '.cells.free == 10'
call PUT "$map/sessions/a" '{"start": [0, 0], "vehicle": {"radius": 0.2}}'
check 'the export of a ROS map is one too' 422 '.code == "wrong_units"'
