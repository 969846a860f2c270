# shellcheck shell=bash disable=SC2154
# A graph as a map: deltas, zones and stations by name, and replacing it.

# A two-way lane from a to b, and one way round by the node 7.
nodes='{"id": "a", "x": 0, "y": 0}, {"id": "b é", "x": 4, "y": 0}, {"id": 7, "x": 4, "y": 2}'
edges='{"from": "a", "to": "b é"}, {"from": "b é", "to": "a"}, {"id": "up", "from": "b é", "to": 7}, {"from": 7, "to": "a"}'
name_map
call PUT "$map" "{\"nodes\": [$nodes], \"edges\": [$edges]}"
check 'the summary counts each direction' 201 'is({kind: "graph", nodes: 3, edges: 4, levels: [], types: [], warnings: []})'
call GET /v1/maps
check 'so does the list' 200 '.maps[] | select(.map == map_id) | is({kind: "graph", nodes: 3})'

delta '{"lane": ["b é", "a"], "blocked": true}'
check 'a lane is both its edges' 200 '.changed == 2'
delta '{"edge": ["b é", "a"], "blocked": false}, {"edge": "up", "cost": 3}, {"node": 7, "wall": true}'
check 'an edge is one' 200 '.changed == 3'
delta '{"node": "7", "blocked": false}'
check 'lifting a block keeps a wall' 200 'is({changed: 0, walls_kept: 1})'
call GET "$map/export"
check 'the export names them' 200 '.nodes[2] == {id: "7", x: 4, y: 2, wall: true} and
    .changes == [{edge: ["a", "b é"], blocked: true}, {edge: ["b é", "7"], cost: 3}]'

call PUT "$map/stations/Rampe%20%C3%A9%2F1" '{"places": ["b é", {"x": 0.2, "y": 0}]}'
call GET "$map/stations/Rampe%20%C3%A9%2F1"
check 'a station may have any name, and a pose becomes its node' 200 '. == {station: "Rampe é/1", places: ["b é", "a"]}'
call PUT "$map/zones/slow" '{"edge": "up", "max_speed": 0.5, "types": ["Typ \"1\""]}'
call GET "$map/zones/slow"
check 'a zone keeps its edge and its types' 200 'is({edge: "up", types: ["Typ \"1\""]})'

freeze
delta '{"node": "a", "blocked": true}, {"node": "x", "blocked": true}'
refused 422 unknown_node /changes/1/node 'no node of this map'
delta '{"lane": ["a", "x"], "blocked": true}'
refused 422 unknown_node /changes/0/lane/1 'no node of this map'
delta '{"edge": ["a", 7], "blocked": true}'
refused 422 unknown_edge /changes/0/edge 'use lane'
delta '{"edge": "down", "blocked": true}'
refused 422 unknown_edge /changes/0/edge 'the id of no edge'
delta '{"lane": ["a"], "blocked": true}'
refused 422 bad_value /changes/0/lane 'two nodes'
delta '{"node": "Rampe é/1", "blocked": true}'
refused 422 bad_value /changes/0/node 'has several'
delta '{"rect": [0, 0, 1, 1], "blocked": true}'
refused 422 wrong_units /changes/0/rect 'this map is a graph'
delta '{"cell": {"x": 1, "y": 0, "floor": 1}, "blocked": true}'
refused 422 off_map /changes/0/cell 'floors are 0 to 0'
delta '{"cell": {"x": 1, "y": 0, "last_node": "a"}, "blocked": true}'
refused 422 unknown_key /changes/0/cell/last_node 'only for a vehicle'
call PUT "$map/stations/s" '{"places": ["a", "x"]}'
refused 422 unknown_node /places/1 'no node of this map'
call PUT "$map/stations/s" '{"places": [{"x": 2, "y": 5}]}'
refused 422 off_map /places/0 'within 1 m'
call PUT "$map/stations/%FF" '{"places": ["a"]}'
refused 422 bad_id - 'UTF-8'
call PUT "$map" "{\"nodes\": [$nodes], \"edges\": [{\"id\": \"e9\", \"from\": \"a\", \"to\": \"x\"}]}"
refused 422 unknown_node /edges/0/to 'Edge \"e9\" ends at node \"x\"'
call PUT "$map" "{\"nodes\": [$nodes], \"edges\": []}"
refused 409 map_conflict - 'would lose a block'
call PUT "$map" "{\"nodes\": [$nodes], \"edges\": [${edges/up/upwards}]}"
refused 409 map_conflict - 'would lose zone \"slow\"'
call PUT "$map" "$HALL"
refused 409 map_conflict - 'the map a graph'

call PUT "$map" "{\"nodes\": [{\"id\": \"new\", \"x\": 9, \"y\": 9}, $nodes], \"edges\": [{\"from\": \"a\", \"to\": \"new\"}, $edges]}"
check 'a part that cannot be left earns a warning' 200 '.warnings | length == 1 and (.[0] | test("cannot be left.*new"))'
call GET "$map/export"
check 'all but the wall is kept by name' 200 '(.nodes[3] | has("wall") | not) and .stations[0].places == ["b é", "a"] and
    .zones[0].edge == "up" and .changes == [{edge: ["a", "b é"], blocked: true}, {edge: ["b é", "7"], cost: 3}]'

new_map "$HALL"
freeze
call PUT "$map/stations/s" '{"places": ["a"]}'
refused 422 needs_graph /places/0 'this map is a grid'
