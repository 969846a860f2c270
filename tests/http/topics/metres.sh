# shellcheck shell=bash disable=SC2154
# Poses, stations and new surveys.

new_map '{"width": 40, "height": 20, "resolution": 0.1, "origin": [-1, -1, 0]}'
check 'the summary has the frame' 201 'is({resolution: 0.1, origin: [-1, -1, 0]})'
call PUT "$map/sessions/a" '{"start": {"x": -0.512345678901234, "y": 0.03, "yaw": 0.1}, "goal": {"x": 2.51, "y": 0.07}}'
check 'a path begins and ends at the very points asked for' 201 '.path[0] == .position and .path[-1] == .goal and
    .position == {x: -0.512345678901234, y: 0.03, yaw: 0.1} and .goal == {x: 2.51, y: 0.07}'
check 'costs and lengths are in metres' 201 '.cost == 3.1 and (.length - 3.0226 | fabs) < 0.01'
remember r revision
call POST "$map/sessions/a/position" '{"position": {"x": 1, "y": 0.16}}'
check 'a pose within tolerance of the route keeps it' 200 '.revision == r and .path[0] == {x: 1, y: 0.16}'
call POST "$map/sessions/a/position" '{"position": {"x": 2.4, "y": 0.1}}'
check 'a pose near the goal has arrived, and its path still ends there' 200 '.status == "arrived" and .path[-1] == .goal'
call POST "$map/sessions/a/position" '{"position": [0, 0]}'
check 'a route answers in the form of its start' 200 '.position == {x: -0.95, y: -0.95}'

call PUT "$map/sessions/a" '{"start": {"x": 0.05, "y": 0.05}, "goal": {"x": 0.05, "y": 0.55, "yaw": 3.141592653589793}}'
call GET "$map/sessions/a?as=ros_path"
check 'a ROS path has a pose every 5 cm, headed along it' 200 '.header.frame_id == "map" and (.poses | length) == 11 and
    .poses[1].pose == {position: {x: 0.05, y: 0.1, z: 0}, orientation: {x: 0, y: 0, z: 0.707106781, w: 0.707106781}} and
    .poses[-1].pose.orientation.z == 1'

call POST "$map/deltas" '{"changes": [{"polygon": [{"x": -0.2, "y": 0.2}, {"x": 0.3, "y": 0.2}, {"x": 0.3, "y": 0.3},
    {"x": -0.2, "y": 0.3}], "blocked": true}]}'
check 'a polygon blocks the cells that it reaches into' 200 '.changed == 5 and .routes[0].cost > 0.6'

call PUT "$map/stations/dock" '{"places": [{"x": 2, "y": 0}, {"x": 0.05, "y": -0.45, "yaw": 1}]}'
check 'a station is written like a delta' 200 '.version == v + 2 and .routes == []'
call POST "$map/sessions/a/goal" '{"goal": "dock"}'
check 'a station goal is its cheapest place' 200 'is({station: "dock", goal: {x: 0.05, y: -0.45, yaw: 1}, cost: 0.5})'
call PUT "$map/stations/dock" '{"places": [{"x": 1.05, "y": 0.05}]}'
check 'moving a station replans' 200 '.routes[0].cost == 1'
call GET "$map/stations"
check 'stations are listed' 200 '.stations == [{station: "dock", places: [{x: 1.05, y: 0.05}]}]'
given PUT "$map/zones/slow" '{"rect": [12, 8, 15, 12], "max_speed": 0.2}'

freeze
call DELETE "$map/stations/dock"
refused 409 station_in_use - 'session \"a\"'
call GET "$map/stations/absent"
refused 404 station_not_found - absent
call POST "$map/sessions/a/goal" '{"goal": "dcok"}'
refused 422 unknown_station /goal dcok
call POST "$map/sessions/a/goal" '{"goal": {"x": 3.01, "y": 0}}'
refused 422 off_map /goal '(-1, -1) and (3, 1)'
call POST "$map/sessions/a/goal" '{"goal": [1.5, 0]}'
refused 422 bad_value /goal/0 'in metres is written'
call PUT "$map/stations/far" '{"places": [[0, 0], {"x": 9, "y": 9}]}'
refused 422 off_map /places/1 'off the map'

survey='{"width": 120, "height": 80, "resolution": 0.05, "origin": [-2, -2, 0]}'
call PUT "$map" "$survey"
refused 409 map_conflict - same_frame
call PUT "$map?same_frame=true" '{"width": 10, "height": 10, "resolution": 0.05, "origin": [-2, -2, 0]}'
refused 409 map_conflict - 'would lose'
call PUT "$map?same_frame=true&dry_run=true" "$survey"
check 'a dry run tells what a survey would do' 200 'is({dry_run: true, width: 120, sessions: 1}) and .cells.blocked == 20'
judge 'a dry run changes nothing' 'the same map' test "$(state_of_map)" == "$frozen"
call PUT "$map?same_frame=true" "$survey"
check 'a survey keeps blocks and sessions in their metres' 200 '.cells.blocked == 20 and
    (.routes[0] | is({position: {x: 0.05, y: 0.05}, goal: {x: 1.05, y: 0.05}}) and any(.segments[]; .max_speed == 0.2))'

name_map
call PUT "$map?dry_run=true" "$survey"
check 'a dry run of a new map answers' 200 'is({dry_run: true, width: 120})'
call GET "$map"
check 'and makes none' 404

new_map '{"rows": ["....", "...."], "resolution": 0.5, "origin": [10, 20, 1.5707963267948966]}'
call PUT "$map/sessions/a" '{"start": {"x": 9.75, "y": 20.25}, "goal": [3, 0]}'
check 'a rotated origin is honoured' 201 '.path == [{x: 9.75, y: 20.25}, {x: 9.75, y: 21.75}] and .cost == 1.5'

new_map "$HALL"
freeze
call PUT "$map/sessions/a" '{"start": {"x": 0, "y": 0}}'
refused 422 wrong_units /start 'no resolution'
