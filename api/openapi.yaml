openapi: 3.1.0
info:
  title: fleetpathd
  version: "1"
  description: |
    Plans routes for a warehouse fleet, and replans them as the floor changes.

    A **map** is one site, and every change raises its `version`. A **session** is one vehicle on a map.
    A **route** is a session's current answer.

    JSON is read whatever the `Content-Type`, and `3.0` is a whole number. An unknown key or query parameter is refused.
    A body may be compressed, with `Content-Encoding: gzip` or `deflate`. A refused request changes nothing.
    `HEAD` works wherever `GET` does. Replies carry `X-Request-Id`: the request's own,
    if it has the form of an id.

    Tokens are needed only by a daemon that has them. One that has none refuses a foreign `Host` or `Origin`.
servers:
  - url: /
security: [{token: []}, {readToken: []}]
tags:
  - {name: maps, description: Sites and their changes.}
  - {name: zones, description: Named rules for parts of a map.}
  - {name: stations, description: Names for places.}
  - {name: sessions, description: Vehicles and their routes.}
  - {name: traffic, description: Keeping vehicles out of each other's way.}
  - {name: questions, description: Plans and costs that reserve nothing.}
  - {name: service, description: The daemon itself.}

paths:
  /v1/maps:
    get:
      operationId: listMaps
      tags: [maps]
      summary: List the maps, sorted by id
      responses:
        "200":
          description: Their summaries.
          content: {application/json: {schema: {$ref: "#/components/schemas/MapList"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}:
    parameters: [$ref: "#/components/parameters/map"]
    put:
      operationId: putMap
      tags: [maps]
      summary: Upload or replace a map
      description: |
        The body's content tells its format. Replacing keeps the sessions, the zones, the blocks and costs that deltas
        set, and the stations and masks that the upload does not bring; `wall` edits go. If the map has any of those and
        the upload has another size, resolution or origin, the answer is 409 unless `same_frame` is set.
        A graph that replaces a graph keeps all that by the names of its nodes, edges and levels, and gets 409 if it lacks
        one that is in use. Under traffic, other cells, lifts or another graph get 409 while any step is released.
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/force"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
        - name: same_frame
          in: query
          description: The upload is a new survey in the same metres. All that the map holds keeps its place in them.
          schema: {type: boolean, default: false}
          example: true
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/Grid"
                - $ref: "#/components/schemas/Graph"
                - $ref: "#/components/schemas/OccupancyGrid"
                - $ref: "#/components/schemas/LayoutFile"
            examples:
              rows:
                value:
                  rows: [".....", ".###.", "....."]
                  resolution: 0.5
                  origin: [0, 0, 0]
                  stations: [{station: charger, places: [[4, 2]]}]
              floors:
                value:
                  floors: [rows: [".....", "....."], rows: ["..#..", "....."]]
                  lifts: [{places: [[0, 1, 0], [0, 1, 1]], cost: 10}]
              occupancyGrid:
                value:
                  info:
                    resolution: 0.05
                    width: 3
                    height: 1
                    origin: {position: {x: 0, y: 0, z: 0}, orientation: {x: 0, y: 0, z: 0, w: 1}}
                  data: [0, 100, -1]
              walls: {value: {width: 5, height: 3, walls: [[1, 1], [2, 1], [3, 1]]}}
              changes: {value: {rows: ["..3..", ".#?#.", "....."], changes: [{cell: [2, 0], blocked: true}]}}
              layers: {value: {rows: [".....", ".###.", "....."], layers: {blocks: BCC}}}
              graph:
                value:
                  nodes: [{id: a, x: 0, y: 0}, {id: b, x: 8, y: 0, actions: [action: pick]}]
                  edges:
                    - {from: a, to: b, max_speed: 1.2, peripherals: [{location: door-1, operation: open}]}
                    - {from: b, to: a, orientation: 3.14159}
                  stations: [{station: rack-1, places: [b]}]
                  areas: [{area: spill, cell: {x: 4, y: 0.5}, blocked: true}]
                  changes: [{edge: [b, a], cost: 2}]
          multipart/form-data:
            schema:
              description: A ROS map as its saver wrote it. An image is a PGM, PPM, PNG or BMP.
              type: object
              required: [yaml, image]
              additionalProperties: false
              properties:
                yaml: {type: string}
                image: {contentMediaType: application/octet-stream}
                keepout_yaml: {type: string}
                keepout_image: {contentMediaType: application/octet-stream}
                speed_yaml: {type: string}
                speed_image: {contentMediaType: application/octet-stream}
          text/plain:
            schema:
              type: string
              description: |
                An Open-RMF nav graph in YAML, an openTCS plant model in XML, or a Moving AI `.map` file. In the last,
                `.`, `G` and `S` are free, and `@`, `O`, `T` and `W` are walls.
            examples:
              movingAi: {value: "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n"}
              openRmf: {value: "levels:\n  L1:\n    vertices: [[0, 0, {name: a}], [8, 0, {name: b}]]\n    lanes: [[0, 1], [1, 0]]\n"}
      responses:
        "201": {$ref: "#/components/responses/Summary"}
        "200":
          description: The map was replaced, or this was a dry run. Its summary has the `routes` that changed.
          headers: {ETag: {$ref: "#/components/headers/ChangeTag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Replacement"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getMap
      tags: [maps]
      summary: Summarise a map
      responses:
        "200": {$ref: "#/components/responses/Summary"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteMap
      tags: [maps]
      summary: Delete a map and its sessions
      security: [token: []]
      parameters: [$ref: "#/components/parameters/ifMatch", $ref: "#/components/parameters/force"]
      responses:
        "204": {description: It is gone.}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/export:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: exportMap
      tags: [maps]
      summary: Export a map as JSON that an upload takes
      responses:
        "200":
          description: All of the map but its sessions. A `ttl_s` in it is the time that is left.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {oneOf: [$ref: "#/components/schemas/Grid", $ref: "#/components/schemas/Graph"]}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/picture.txt:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: drawMap
      tags: [maps]
      summary: Draw a map and its routes in letters
      parameters:
        - $ref: "#/components/parameters/rect"
        - $ref: "#/components/parameters/scale"
        - $ref: "#/components/parameters/floor"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/units"
      responses:
        "200":
          description: |
            At most 4 million letters: `.` free, `1` to `9` and `+` a cost, `?` unknown, `o` searched, `K` keepout,
            `Z` closed zone, `#` wall, `X` block, `*` route, `L` lift, `T` station, `G` goal, `S` vehicle. Where several
            share a letter, the last of this list shows. A graph adds `-`, `/`, `|` and `\` for lanes, `>`, `^`, `<` and `v`
            on those that are one-way, and `O` for nodes; `K` is there closed to every type.
          content: {text/plain: {schema: {type: string, pattern: '^([.1-9+?oKZ#X*LTGSO<>^v/|\\-]+\n)+$'}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/picture.png:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: paintMap
      tags: [maps]
      summary: Draw a map with its blocks, zones, stations and routes
      parameters:
        - $ref: "#/components/parameters/rect"
        - $ref: "#/components/parameters/scale"
        - $ref: "#/components/parameters/floor"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/units"
      responses:
        "200":
          description: The picture.
          content: {image/png: {}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/frame:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: getFrame
      tags: [maps]
      summary: Read a map's floors and lifts, or its nodes and edges
      responses:
        "200":
          description: What only an upload changes, in the form of an export. A grid has its sizes, and no cells.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {oneOf: [$ref: "#/components/schemas/Grid", $ref: "#/components/schemas/Graph"]}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/cells:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: getCells
      tags: [maps]
      summary: Read the walls, blocks and costs of a part of a map, at any scale
      description: |
        A sample stands for a square of cells, whose side is the whole number nearest to 1 / `scale`, and at least 1.
        A reply has at most 1,048,576. A graph ignores the parameters: it has one row, with a sample for each node and then
        each edge of its frame.
      parameters:
        - $ref: "#/components/parameters/rect"
        - $ref: "#/components/parameters/scale"
        - $ref: "#/components/parameters/floor"
      responses:
        "200":
          description: The samples.
          content: {application/json: {schema: {$ref: "#/components/schemas/Samples"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/deltas:
    parameters: [$ref: "#/components/parameters/map"]
    post:
      operationId: postDelta
      tags: [maps]
      summary: Change cells, nodes or edges, and get the routes that changed
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Delta"}
            examples:
              block: {value: {changes: [{cell: [2, 0], blocked: true}]}}
              clear: {value: {changes: [{rect: [0, 0, 4, 2], blocked: false}]}}
              slow: {value: {changes: [{rect: [[1, 0], [3, 0]], cost: 1.25}]}}
              seal: {value: {changes: [{cells: [[2, 0], [2, 2]], wall: true}]}}
              sighting:
                value:
                  source: agv-1
                  ttl_s: 30
                  changes: [{polygon: [{x: 1, y: 0}, {x: 1.4, y: 0}, {x: 1.2, y: 0.4}], blocked: true}]
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/zones:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: listZones
      tags: [zones]
      summary: List the zones, sorted by id
      description: The layout's doors, lifts and peripherals are among them, as gates.
      responses:
        "200":
          description: The zones.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/ZoneList"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/zones/{zone}:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/zone"]
    put:
      operationId: putZone
      tags: [zones]
      summary: Set a zone, and get the routes that changed
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Zone"}
            examples:
              closed: {value: {rect: [1, 0, 3, 0], blocked: true, allow_exit: true, ttl_s: 600}}
              lane: {value: {rect: [{x: 0.5, y: 1.1}, {x: 2, y: 1.4}], one_way: [1, 0], max_speed: 0.5}}
              door: {value: {cell: [2, 0], gate: true, open_for: [agv-1]}}
              tall: {value: {cell: charger, cost: 5, types: [forklift], loaded: true}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getZone
      tags: [zones]
      summary: Read a zone
      responses:
        "200":
          description: The zone.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Zone"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteZone
      tags: [zones]
      summary: Lift a zone, and get the routes that changed
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/stations:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: listStations
      tags: [stations]
      summary: List the stations, sorted by id
      responses:
        "200":
          description: The stations.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/StationList"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/stations/{station}:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/station"]
    put:
      operationId: putStation
      tags: [stations]
      summary: Set a station, and get the routes that changed
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Station"}
            examples:
              dock: {value: {places: [{x: 2.25, y: 0.25, yaw: 0}, [0, 2]]}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getStation
      tags: [stations]
      summary: Read a station
      responses:
        "200":
          description: The station.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Station"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteStation
      tags: [stations]
      summary: Delete a station, unless it is a session's goal
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/events:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: followEvents
      tags: [maps]
      summary: Follow a map as Server-Sent Events
      description: |
        A new stream begins with a snapshot: a `route` with id 0 for each session, and then a `map` event. With
        `Last-Event-ID` it goes on after that event without a gap, or else sends `resync` and a snapshot. An idle stream
        gets a comment every 15 s.
      parameters:
        - name: Last-Event-ID
          in: header
          description: The id of the last event that the client has.
          schema: {type: string}
          example: "1"
        - name: vehicle
          in: query
          description: Adds `vehicle` to routes and positions, if the session has given any of its keys.
          schema: {type: boolean, default: false}
          example: true
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      responses:
        "200":
          description: The stream. The schema is that of one event, with its data read as JSON.
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions:
    parameters: [$ref: "#/components/parameters/map"]
    get:
      operationId: listRoutes
      tags: [sessions]
      summary: Read the routes of a map
      parameters:
        - name: since
          in: query
          description: |
            Only the routes whose revision rose while the map was at this version or later. A version above the map's
            gives all.
          schema: {$ref: "#/components/schemas/Count"}
          example: 1
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      responses:
        "200":
          description: The routes.
          content: {application/json: {schema: {$ref: "#/components/schemas/RouteList"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions/{session}:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/session"]
    put:
      operationId: putSession
      tags: [sessions]
      summary: Open a session, or set it anew
      description: Answers 201 if it is new. Without a goal it is parked. A `seq` here applies even if it is lower.
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Session"}
            examples:
              trip: {value: {start: [0, 0], goal: [4, 0], seq: 1}}
              parked: {value: {start: [0, 2], vehicle: {moves: 4}}}
              metres: {value: {start: {x: 0.3, y: 0.2, yaw: 0}, goal: charger, vehicle: {radius: 0.1, speed: 1.5}}}
      responses:
        "201": {$ref: "#/components/responses/Route"}
        "200": {$ref: "#/components/responses/Route"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getRoute
      tags: [sessions]
      summary: Read a session's route
      description: |
        `as=vda5050` needs `version`, `header_id`, `manufacturer`, `serial_number` and `order_id`, and a map in metres.
        It answers 409 unless the status is `ok` or `arrived`, and 422 if a speed limit on the route is in per cent and the
        vehicle has no `speed`. Under traffic the base is the release, any route with a path makes an order, and `stop` is 409.
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - name: as
          in: query
          description: Another form for the route.
          schema: {type: string, enum: [ros_path, vda5050]}
          example: vda5050
        - name: version
          in: query
          description: For an order, the standard's version.
          schema: {type: string, pattern: '^(2\.1|3\.0)(\.[0-9]+)?$'}
          example: 2.1.0
        - name: header_id
          in: query
          description: For an order, its `headerId`.
          schema: {type: integer, minimum: 0, maximum: 4294967295}
          example: 1
        - name: manufacturer
          in: query
          description: For an order, its `manufacturer`.
          schema: {$ref: "#/components/schemas/Label"}
          example: Acme
        - name: serial_number
          in: query
          description: For an order, its `serialNumber`.
          schema: {$ref: "#/components/schemas/Label"}
          example: agv-1
        - name: order_id
          in: query
          description: For an order, its `orderId`. The ids of its actions begin with this.
          schema: {$ref: "#/components/schemas/Label"}
          example: job-1
        - name: map_id
          in: query
          description: For an order, the `mapId` in place of the level's name or the map's id. With several floors, `-FLOOR` is added.
          schema: {$ref: "#/components/schemas/Label"}
          example: hall
        - name: update_id
          in: query
          description: For an order, its `orderUpdateId`. Above 0 it is an update, which needs traffic and `from_step`.
          schema: {type: integer, minimum: 0, maximum: 4294967295}
          example: 0
        - name: from_step
          in: query
          description: For an order that is an update, the `step` at which the last base ended. It begins with that node.
          schema: {$ref: "#/components/schemas/Count"}
          example: 0
      responses:
        "200":
          description: The route.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Route"
                  - $ref: "#/components/schemas/RosPath"
                  - $ref: "#/components/schemas/Order"
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteSession
      tags: [sessions]
      summary: Delete a session
      security: [token: []]
      parameters: [$ref: "#/components/parameters/force"]
      responses:
        "204": {description: It is gone.}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions/{session}/position:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/session"]
    post:
      operationId: postPosition
      tags: [sessions]
      summary: Report a position, on the route or not
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Position"}
            examples:
              driving: {value: {position: [1, 0], seq: 2}}
              late: {value: {position: [0, 0], seq: 1}}
              arriving: {value: {position: [4, 0]}}
              nextJob: {value: {position: [4, 0], goal: [0, 2], vehicle: {moves: 4}}}
      responses:
        "200": {$ref: "#/components/responses/Route"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions/{session}/goal:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/session"]
    post:
      operationId: postGoal
      tags: [sessions]
      summary: Set a session's goal, or park it
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [goal]
              additionalProperties: false
              properties:
                goal: {$ref: "#/components/schemas/Goal"}
            examples:
              go: {value: {goal: [4, 2]}}
              job: {value: {goal: {station: charger, action: startCharging, parameters: {minutes: 20}}}}
              park: {value: {goal: null}}
      responses:
        "200": {$ref: "#/components/responses/Route"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions/{session}/hold:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/session"]
    post:
      operationId: postHold
      tags: [traffic]
      summary: Hold a vehicle as an operator, or let it go
      description: It needs no `seq`, and no report lifts it. Holding is 409 while traffic is off.
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [hold]
              additionalProperties: false
              properties:
                hold: {type: boolean}
                stopped: {$ref: "#/components/schemas/Stopped", description: For a dead vehicle. It needs `position`.}
                position: {$ref: "#/components/schemas/Place"}
            examples:
              letGo: {value: {hold: false}}
              towed: {value: {hold: false, stopped: true, position: [0, 2]}}
      responses:
        "200": {$ref: "#/components/responses/Route"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/traffic:
    parameters: [$ref: "#/components/parameters/map"]
    put:
      operationId: putTraffic
      tags: [traffic]
      summary: Switch traffic control on or off, hold the site, or change its settings
      description: Absent keys stay as they are, so holding the site changes nothing else.
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/force"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Traffic"}
            examples:
              begin: {value: {enabled: true, release_ahead: 5}}
              holdAll: {value: {hold: true}}
      responses:
        "200":
          description: The settings, and the routes that changed.
          headers: {ETag: {$ref: "#/components/headers/ChangeTag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/TrafficReply"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getTraffic
      tags: [traffic]
      summary: Read the settings of traffic control
      responses:
        "200":
          description: The settings.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Traffic"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/sessions/{session}/search:
    parameters: [$ref: "#/components/parameters/map", $ref: "#/components/parameters/session"]
    get:
      operationId: watchSearch
      tags: [sessions]
      summary: Watch a session's search
      description: |
        Each call has the session's next 100 replans recorded, so the first one gives no `replan`. To see what a fresh A*
        would have done, post the replan's `trip` as a plan, with `trace=true` and the algorithm `astar`.
      responses:
        "200":
          description: Its search.
          content: {application/json: {schema: {$ref: "#/components/schemas/Search"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/positions:
    parameters: [$ref: "#/components/parameters/map"]
    post:
      operationId: postPositions
      tags: [sessions]
      summary: Report many positions
      security: [token: []]
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Batch"}
            examples:
              two: {value: {reports: [{session: agv-1, position: [1, 0], seq: 2}, {session: agv-2, position: [0, 2]}]}}
      responses:
        "200":
          description: A route for each good report, in order. A bad report fails alone.
          content: {application/json: {schema: {$ref: "#/components/schemas/BatchReply"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/plan:
    parameters: [$ref: "#/components/parameters/map"]
    post:
      operationId: postPlan
      tags: [questions]
      summary: Plan one trip, and keep nothing
      description: It is a read. The map and its sessions stay as they are, whatever its `changes`.
      parameters:
        - name: trace
          in: query
          description: Adds `trace`, with the nodes that it expanded and any sampled tree.
          schema: {type: boolean, default: false}
          example: true
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/stats"
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PlanQuestion"}
            examples:
              plain: {value: {start: [0, 0], goal: [4, 0]}}
              whatIf: {value: {start: [0, 0], goal: [4, 0], algorithm: lpa_star, changes: [{cell: [2, 0], blocked: true}]}}
              hasty: {value: {start: [0, 0], goal: [4, 2], vehicle: {speed: 2}, algorithm: astar, heuristic: blend, weight: 1.5}}
              near: {value: {start: [0, 0], goal: [4, 2], window: 2, budget_ms: 1000}}
      responses:
        "200":
          description: The plan. It always has `stats`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1/maps/{map}/matrix:
    parameters: [$ref: "#/components/parameters/map"]
    post:
      operationId: postMatrix
      tags: [questions]
      summary: Find the least cost from each source to each target
      description: It is a read. All costs are of one version of the map.
      parameters:
        - $ref: "#/components/parameters/units"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MatrixQuestion"}
            examples:
              twoByTwo: {value: {sources: [[0, 0], [0, 2]], targets: [[4, 0], [2, 1]], vehicle: {moves: 4}}}
      responses:
        "200":
          description: The costs.
          content: {application/json: {schema: {$ref: "#/components/schemas/Matrix"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /v1:
    get:
      operationId: getAbout
      tags: [service]
      summary: Read the daemon's version and limits
      responses:
        "200":
          description: Each limit but `max_map_side` is the setting of that name.
          content: {application/json: {schema: {$ref: "#/components/schemas/About"}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Read the metrics
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      summary: Ask whether the daemon answers
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Ask whether the daemon is ready
      description: Answers 503 while it plans the routes of its stored sessions, and while it stops.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /openapi.yaml:
    get:
      operationId: getReference
      tags: [service]
      summary: Read this reference
      security: []
      responses:
        "200":
          description: This file.
          content: {application/yaml: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /openapi.json:
    get:
      operationId: getReferenceAsJson
      tags: [service]
      summary: Read this reference as JSON
      security: []
      responses:
        "200":
          description: This file.
          content: {application/json: {schema: {type: object}}}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /:
    get:
      operationId: getConsole
      tags: [service]
      summary: Open the console in a browser
      security: []
      responses:
        "200": {$ref: "#/components/responses/ConsoleFile"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

  /console/{file}:
    parameters: [{name: file, in: path, required: true, schema: {$ref: "#/components/schemas/Label"}, example: index.html}]
    get:
      operationId: getConsoleFile
      tags: [service]
      summary: Read a file of the console
      security: []
      responses:
        "200": {$ref: "#/components/responses/ConsoleFile"}
        "304": {$ref: "#/components/responses/Unchanged"}
        4XX: {$ref: "#/components/responses/Problem"}
        5XX: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The token that reads and writes.}
    readToken: {type: http, scheme: bearer, description: The token that only reads.}

  parameters:
    map: {name: map, in: path, required: true, schema: {$ref: "#/components/schemas/Id"}, example: hall}
    session: {name: session, in: path, required: true, schema: {$ref: "#/components/schemas/Id"}, example: agv-1}
    path:
      name: path
      in: query
      description: What a route's `path` holds. Between waypoints the vehicle drives straight.
      schema: {type: string, enum: [waypoints, cells, smooth, none], default: waypoints}
      example: none
    stats:
      name: stats
      in: query
      description: Adds `stats` to routes.
      schema: {type: boolean, default: false}
      example: true
    zone: {name: zone, in: path, required: true, schema: {$ref: "#/components/schemas/Id"}, example: spill}
    station: {name: station, in: path, required: true, schema: {$ref: "#/components/schemas/Label"}, example: dock-3}
    units:
      name: units
      in: query
      description: Lets a ROS map take `[x, y]` as a cell. Without it that is refused, since it may be meant as metres.
      schema: {type: string, enum: [cells]}
      example: cells
    dryRun:
      name: dry_run
      in: query
      description: Answers as if the change had been made, and changes nothing.
      schema: {type: boolean, default: false}
      example: true
    force:
      name: force
      in: query
      description: Deletes, or switches traffic off, although steps are released. Without it that is 409.
      schema: {type: boolean, default: false}
      example: true
    rect:
      name: rect
      in: query
      description: The cells to draw, or on a graph the metres, as x0,y0,x1,y1, with both corners included.
      explode: false
      schema: {type: array, items: {type: integer}, minItems: 4, maxItems: 4}
      example: [0, 0, 2, 2]
    scale:
      name: scale
      in: query
      description: Letters or pixels for each cell, or on a graph each metre. By default it suits the size of the map.
      schema: {type: number, minimum: 0.00001, maximum: 64}
      example: 0.5
    floor: {name: floor, in: query, description: The floor or level to draw., schema: {$ref: "#/components/schemas/FloorNumber"}, example: 0}
    search:
      name: search
      in: query
      description: A session. The cells or nodes that its search holds are drawn too.
      schema: {$ref: "#/components/schemas/Id"}
      example: agv-1
    ifMatch:
      name: If-Match
      in: header
      description: ETags of the map, or `*` for any. If the map is at none of them, the answer is 412.
      schema: {type: string}
      example: "*"

  headers:
    ETag:
      description: The map's version, in quotes.
      required: true
      schema: {type: string, pattern: '^"[0-9]+"$'}
    ChangeTag:
      description: The map's version, in quotes. Absent after a dry run.
      schema: {type: string, pattern: '^"[0-9]+"$'}

  responses:
    Changed:
      description: The change is made, and the routes replanned.
      headers: {ETag: {$ref: "#/components/headers/ChangeTag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/DeltaReply"}}}
    Summary:
      description: The map's summary.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}
    Route:
      description: The session's route.
      content: {application/json: {schema: {$ref: "#/components/schemas/Route"}}}
    ConsoleFile:
      description: The file.
      headers: {ETag: {description: "Its checksum, for `If-None-Match`.", required: true, schema: {type: string}}}
      content: {text/html: {}, text/css: {}, text/javascript: {}, image/svg+xml: {}}
    Unchanged: {description: "`If-None-Match` names the file as it is."}
    Ok:
      description: It does.
      content: {application/json: {schema: {const: {status: ok}}}}
    Problem:
      description: The request was refused.
      headers:
        Allow: {description: "With 405, the path's methods.", schema: {type: string}}
        ETag: {description: "With 412, the map's version.", schema: {type: string}}
        Retry-After: {description: "With 429 and 503, in seconds.", schema: {type: string}}
        WWW-Authenticate: {description: With 401., schema: {const: Bearer}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    Id: {type: string, pattern: "^[A-Za-z0-9._:-]{1,64}$", description: Chosen by the client.}
    Label: {type: string, minLength: 1, maxLength: 127, description: Any text of up to 127 bytes.}
    Name: {oneOf: [$ref: "#/components/schemas/Label", type: integer], description: An integer is taken as its digits.}
    Names: {type: array, items: {$ref: "#/components/schemas/Name"}}
    Count: {type: integer, format: int64, minimum: 0}
    Coordinate: {type: integer, minimum: 0, maximum: 99999}
    Side: {type: integer, minimum: 1, maximum: 100000}
    FloorNumber: {type: integer, minimum: 0, maximum: 63}
    Cell:
      description: |
        [column, row] or [column, row, floor], from 0. Row 0 is the first row of text, or the bottom row of a ROS image.
      type: array
      items: {$ref: "#/components/schemas/Coordinate"}
      minItems: 2
      maxItems: 3
    Pose:
      description: Metres in the map's frame, and radians counter-clockwise. The map needs a resolution, or is a graph.
      type: object
      required: [x, y]
      additionalProperties: false
      properties:
        x: {type: number}
        y: {type: number}
        yaw: {type: [number, "null"]}
        floor: {$ref: "#/components/schemas/FloorNumber"}
        last_node: {$ref: "#/components/schemas/Name", description: "In a vehicle's position on a graph: the node that it last passed."}
    Spot: {oneOf: [$ref: "#/components/schemas/Cell", $ref: "#/components/schemas/Pose"]}
    Spots: {type: array, items: {$ref: "#/components/schemas/Spot"}}
    Place:
      description: A cell, a pose, or the id of a node or a station. Where both have that id, the bare id means the node.
      oneOf:
        - $ref: "#/components/schemas/Spot"
        - $ref: "#/components/schemas/Name"
        - {type: object, required: [station], additionalProperties: false, properties: {station: {$ref: "#/components/schemas/Name"}}}
    Rect:
      description: Two opposite corners, both included, as [x0, y0, x1, y1] in cells or as two places.
      oneOf:
        - {type: array, items: {$ref: "#/components/schemas/Coordinate"}, minItems: 4, maxItems: 4}
        - {type: array, items: {$ref: "#/components/schemas/Place"}, minItems: 2, maxItems: 2}
    Polygon: {type: array, items: {$ref: "#/components/schemas/Place"}, minItems: 3, maxItems: 1000, description: Every cell that it touches.}
    Lane: {$ref: "#/components/schemas/Names", minItems: 2, maxItems: 2, description: "Two nodes: every edge between them, either way."}
    Edge:
      description: The edges from one node to another, or those with an id.
      oneOf: [$ref: "#/components/schemas/Lane", $ref: "#/components/schemas/Name"]
    Factor: {type: number, minimum: 1, maximum: 255, description: "A cost, kept to 0.01."}
    Seconds: {type: [number, "null"], minimum: 0.001, maximum: 10000000000}
    Resolution: {type: number, minimum: 0.001, maximum: 1000, description: Metres a cell.}
    Origin:
      description: "[x, y, yaw] of the outer corner of cell [0, 0]."
      type: array
      items: {type: number}
      minItems: 2
      maxItems: 3
    Places: {type: array, items: {$ref: "#/components/schemas/Place"}}
    Goal:
      description: Null is parked. On a graph, a pose means the nearest node within 1 m.
      anyOf: [$ref: "#/components/schemas/Job", $ref: "#/components/schemas/Place", type: "null"]
    Job:
      description: On a graph, those of a station's nodes that offer the action to the vehicle. On a grid, any action is taken.
      type: object
      required: [station, action]
      additionalProperties: false
      properties:
        station: {$ref: "#/components/schemas/Name", description: "A station, or else a node."}
        action: {$ref: "#/components/schemas/Name"}
        parameters: {type: [object, "null"], description: "Up to 4096 bytes, laid over the layout's own. Null takes one away."}
    Seq:
      description: Numbers a vehicle's reports. One whose `seq` is not above the last is not applied.
      type: [integer, "null"]
      format: int64
      minimum: 0
    Amount: {type: [number, "null"], minimum: 0, description: "From the position on, in metres or else cells. Null without a path."}

    Rows:
      description: "Of equal length: `.` free, `#` wall, `?` unknown, `1` to `9` a cost."
      type: array
      items: {type: string, pattern: "^[.#?1-9]+$"}
      minItems: 1
    Runs: {type: string, pattern: "^[A-Za-z0-9_-]*$", description: Cells as an export packs them. Pass it on unchanged.}
    Layers:
      description: What an export cannot put in rows, or in 50,000 changes.
      type: object
      additionalProperties: false
      properties:
        surcharges: {$ref: "#/components/schemas/Runs"}
        blocks: {$ref: "#/components/schemas/Runs"}
        costs: {$ref: "#/components/schemas/Runs"}
        keepout: {$ref: "#/components/schemas/Runs"}
        speeds: {$ref: "#/components/schemas/Runs"}
    Floor:
      type: object
      anyOf: [required: [rows], required: [width, height]]
      additionalProperties: false
      properties:
        rows: {$ref: "#/components/schemas/Rows"}
        width: {$ref: "#/components/schemas/Side"}
        height: {$ref: "#/components/schemas/Side"}
        walls: {$ref: "#/components/schemas/Spots"}
        layers: {$ref: "#/components/schemas/Layers"}
        resolution: {$ref: "#/components/schemas/Resolution"}
        origin: {$ref: "#/components/schemas/Origin"}
        ros: {type: boolean, description: "It counts as a ROS map: vehicles need a radius, and cells `?units=cells`."}
    Lift:
      type: object
      required: [places, cost]
      additionalProperties: false
      properties:
        places: {$ref: "#/components/schemas/Spots", description: One on each floor that it serves.}
        cost: {type: number, minimum: 0, description: "Of a ride between any two of them, in metres or else cells."}
    Source:
      description: The blocks of one source, as an export packs them.
      type: object
      required: [ttls_s, cells]
      additionalProperties: false
      properties:
        source: {type: [string, "null"]}
        ttls_s: {type: array, items: {$ref: "#/components/schemas/Seconds"}}
        cells: {$ref: "#/components/schemas/Runs"}
    Grid:
      description: One floor, or else `floors`. A resolution or origin beside those holds for all of them.
      type: object
      anyOf: [required: [rows], required: [width, height], required: [floors]]
      additionalProperties: false
      properties:
        rows: {$ref: "#/components/schemas/Rows"}
        width: {$ref: "#/components/schemas/Side"}
        height: {$ref: "#/components/schemas/Side"}
        walls: {$ref: "#/components/schemas/Spots"}
        layers: {$ref: "#/components/schemas/Layers"}
        resolution: {$ref: "#/components/schemas/Resolution"}
        origin: {$ref: "#/components/schemas/Origin"}
        ros: {type: boolean, description: "It counts as a ROS map: vehicles need a radius, and cells `?units=cells`."}
        floors:
          type: array
          items: {oneOf: [$ref: "#/components/schemas/Floor", $ref: "#/components/schemas/Rows"]}
          minItems: 1
          maxItems: 64
        lifts: {type: array, items: {$ref: "#/components/schemas/Lift"}}
        stations: {type: [array, object], items: {$ref: "#/components/schemas/Station"}, description: "A list, or an object by id."}
        zones: {type: [array, object], items: {$ref: "#/components/schemas/Zone"}, description: Likewise.}
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
        changes: {$ref: "#/components/schemas/Changes"}
        traffic: {$ref: "#/components/schemas/Traffic"}
    Graph:
      description: A network of one-way lanes, in metres.
      type: object
      required: [nodes, edges]
      additionalProperties: false
      properties:
        nodes: {type: array, items: {$ref: "#/components/schemas/GraphNode"}, minItems: 1}
        edges: {type: array, items: {$ref: "#/components/schemas/GraphEdge"}}
        stations: {type: [array, object], items: {$ref: "#/components/schemas/Station"}, description: "A list, or an object by id."}
        zones: {type: [array, object], items: {$ref: "#/components/schemas/Zone"}, description: Likewise.}
        changes: {$ref: "#/components/schemas/Changes"}
        areas: {type: array, items: {$ref: "#/components/schemas/Area"}}
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
        layers: {$ref: "#/components/schemas/Layers", description: Only `blocks` and `costs`.}
        numbering: {$ref: "#/components/schemas/Count", description: Ties `layers` and `sources` to the order of the nodes and edges.}
        traffic: {$ref: "#/components/schemas/Traffic"}
        resolution: {description: It has no effect.}
        origin: {description: It has no effect.}
    GraphNode:
      type: object
      required: [id, x, y]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/Name"}
        x: {type: number}
        y: {type: number}
        level: {$ref: "#/components/schemas/Name", description: Levels are numbered as they first appear. That number is a pose's `floor`.}
        types: {$ref: "#/components/schemas/Names", description: The vehicle types that may use it. Absent is all.}
        yaw:
          description: How a vehicle must face on it.
          type: [number, array]
          items:
            type: object
            required: [yaw]
            additionalProperties: false
            properties: {types: {$ref: "#/components/schemas/Names"}, yaw: {type: number}}
        actions: {type: array, items: {$ref: "#/components/schemas/GraphAction"}}
        lift: {$ref: "#/components/schemas/Name", description: The lift whose car it is in.}
        mutex: {$ref: "#/components/schemas/Names", description: Groups that admit one vehicle at a time.}
        wall: {type: boolean, description: "Closes it until a delta says `wall: false`."}
    GraphEdge:
      description: It is one-way. Several may join the same nodes, share an id, or have no length.
      type: object
      required: [from, to]
      additionalProperties: false
      properties:
        from: {$ref: "#/components/schemas/Name"}
        to: {$ref: "#/components/schemas/Name"}
        id: {$ref: "#/components/schemas/Name", description: "By default the ids of its nodes, with `-` between them."}
        length: {type: number, minimum: 0, description: "By default that of its trajectory, or of the straight line."}
        cost: {$ref: "#/components/schemas/Factor"}
        fixed_cost: {type: number, minimum: 0, description: Counts in place of the length.}
        max_speed: {type: number, minimum: 0.001}
        speed_percent: {type: number, minimum: 0.001, maximum: 100, description: A limit in per cent of the vehicle's `speed`.}
        wall: {type: boolean, description: "Closes it until a delta says `wall: false`."}
        types: {$ref: "#/components/schemas/Names", description: The vehicle types that may use it. Absent is all.}
        loaded: {type: boolean, description: It admits only vehicles that are so.}
        load_sets: {$ref: "#/components/schemas/Names", description: The loads that it admits. Absent is all.}
        orientation:
          description: How the vehicle faces, or a list of choices. 0 is forwards.
          type: [number, array]
          items: {type: number}
          minItems: 1
          maxItems: 4
        orientation_type: {type: string, enum: [tangential, global], default: tangential}
        rotation_allowed: {type: boolean, description: Whether the vehicle may turn into its orientation on the edge.}
        rotation_at_start: {$ref: "#/components/schemas/Rotation"}
        rotation_at_end: {$ref: "#/components/schemas/Rotation"}
        trajectory: {$ref: "#/components/schemas/Nurbs"}
        actions: {type: array, items: {$ref: "#/components/schemas/GraphAction"}}
        max_height: {type: number, minimum: 0}
        min_height: {type: number, minimum: 0}
        max_rotation_speed: {type: number, minimum: 0}
        door: {$ref: "#/components/schemas/Name"}
        lift: {$ref: "#/components/schemas/Name"}
        mutex: {$ref: "#/components/schemas/Names", description: Groups that admit one vehicle at a time.}
        peripherals: {type: array, items: {$ref: "#/components/schemas/GraphPeripheral"}}
        variant: {type: boolean, description: "It restates the edge before it for other types or loads, and is not counted."}
    Rotation: {type: string, enum: [none, cw, ccw, both], default: both, description: A turn on a node needs the leave of both edges.}
    Nurbs:
      description: As in VDA 5050. One that is malformed, or ends over 0.1 m from a node, is dropped with a warning.
      type: object
      required: [knotVector, controlPoints]
      additionalProperties: false
      properties:
        degree: {type: integer, minimum: 1, maximum: 15, default: 1}
        knotVector: {type: array, items: {type: number}}
        controlPoints:
          type: array
          items:
            type: object
            required: [x, y]
            additionalProperties: false
            properties: {x: {type: number}, y: {type: number}, weight: {type: number, exclusiveMinimum: 0, default: 1}}
    GraphAction:
      type: object
      required: [action]
      additionalProperties: false
      properties:
        action: {$ref: "#/components/schemas/Name"}
        types: {$ref: "#/components/schemas/Names", description: The vehicle types that it is for. Absent is all.}
        station: {$ref: "#/components/schemas/Name", description: It is offered only as part of this station.}
        required: {type: boolean, description: It is in every route and order that passes.}
        blocking: {type: string, enum: [NONE, SOFT, SINGLE, HARD], default: HARD}
        parameters: {type: object}
    GraphPeripheral:
      description: A device that serves a passing vehicle.
      type: object
      required: [location, operation]
      additionalProperties: false
      properties:
        location: {$ref: "#/components/schemas/Name"}
        operation: {$ref: "#/components/schemas/Name"}
        must_complete: {type: boolean, default: false}
    Area:
      description: |
        A block, a wall or a cost that a delta set on a graph with a shape. It binds all that comes within a vehicle's
        radius of it, until a change undoes it over a shape that holds all of it.
      type: object
      required: [area]
      oneOf: [required: [cell], required: [rect], required: [polygon]]
      additionalProperties: false
      properties:
        area: {$ref: "#/components/schemas/Id", description: Chosen by the daemon.}
        cell: {$ref: "#/components/schemas/Pose"}
        rect: {$ref: "#/components/schemas/Rect"}
        polygon: {$ref: "#/components/schemas/Polygon"}
        blocked: {type: boolean}
        wall: {type: boolean, description: The block is a wall.}
        cost: {$ref: "#/components/schemas/Factor"}
        source: {$ref: "#/components/schemas/Id"}
        ttl_s: {$ref: "#/components/schemas/Seconds"}
    LayoutFile:
      description: A LIF 1.0 or 2.0 file, a Nav2 route graph, or an Open-RMF nav graph as JSON. Other keys are ignored.
      type: object
      anyOf: [required: [layouts], required: [origins], required: [features], required: [levels]]
    OccupancyGrid:
      description: |
        A nav_msgs/OccupancyGrid: bare, in `msg`, or in `values.map`. Values from 65 are walls, unless a top-level
        `occupied_thresh` names another. Other keys are ignored.
      type: object
      anyOf: [required: [info, data], required: [msg], required: [values]]
    Summary:
      type: object
      required: [map, version, kind, sessions, warnings]
      oneOf:
        - {properties: {kind: {const: grid}}, required: [width, height, cells]}
        - {properties: {kind: {const: graph}}, required: [nodes, edges, levels, types, load_sets]}
      additionalProperties: false
      properties:
        map: {$ref: "#/components/schemas/Id"}
        version: {$ref: "#/components/schemas/Count"}
        kind: {type: string, enum: [grid, graph]}
        nodes: {$ref: "#/components/schemas/Count"}
        edges: {$ref: "#/components/schemas/Count", description: "One for each direction, without variants."}
        levels: {type: array, items: {type: string}, description: "By `floor`. Empty if no node names one."}
        types: {$ref: "#/components/schemas/Names", description: The vehicle types that the graph names.}
        load_sets: {$ref: "#/components/schemas/Names"}
        width: {$ref: "#/components/schemas/Side"}
        height: {$ref: "#/components/schemas/Side"}
        floors: {type: integer, minimum: 2, description: Absent with one. The size is then the largest of any floor.}
        resolution: {$ref: "#/components/schemas/Resolution"}
        origin: {$ref: "#/components/schemas/Origin", description: Of floor 0.}
        cells:
          type: object
          required: [free, blocked, unknown]
          additionalProperties: false
          properties:
            free: {$ref: "#/components/schemas/Count"}
            blocked: {$ref: "#/components/schemas/Count", description: Walls and blocks alike.}
            unknown: {$ref: "#/components/schemas/Count"}
        sessions: {$ref: "#/components/schemas/Count"}
        warnings: {type: array, items: {type: string}}
        dry_run: {const: true}
        routes: {$ref: "#/components/schemas/Routes", description: Only when an upload replaced the map.}
    Replacement: {allOf: [$ref: "#/components/schemas/Summary", required: [routes]]}
    MapList:
      type: object
      required: [maps]
      additionalProperties: false
      properties:
        maps: {type: array, items: {$ref: "#/components/schemas/Summary"}}

    Change:
      description: |
        One where, and at least one what. A place's wall, block and cost are each kept whatever the others are.
        On a graph, a pose, a rect or a polygon sets an area.
      type: object
      oneOf: [required: [cell], required: [cells], required: [rect], required: [polygon], required: [node], required: [lane], required: [edge]]
      anyOf: [required: [blocked], required: [cost], required: [wall]]
      additionalProperties: false
      properties:
        cell: {$ref: "#/components/schemas/Place"}
        cells: {$ref: "#/components/schemas/Places"}
        rect: {$ref: "#/components/schemas/Rect"}
        polygon: {$ref: "#/components/schemas/Polygon"}
        node: {$ref: "#/components/schemas/Name"}
        lane: {$ref: "#/components/schemas/Lane"}
        edge: {$ref: "#/components/schemas/Edge"}
        blocked: {type: boolean, description: A passing obstacle. False never opens a wall.}
        cost: {$ref: "#/components/schemas/Factor"}
        wall: {type: boolean, description: Edits the uploaded layout. False leaves an unknown cell unknown.}
    Changes: {type: array, items: {$ref: "#/components/schemas/Change"}, description: "Applied in order, all or none."}
    Delta:
      type: object
      required: [changes]
      additionalProperties: false
      properties:
        changes: {$ref: "#/components/schemas/Changes"}
        source:
          description: |
            Whose blocks it sets and lifts; none is a source too. `*` lifts those of all. A session's id sets no block
            under a vehicle.
          oneOf: [$ref: "#/components/schemas/Id", enum: ["*", null]]
        ttl_s: {$ref: "#/components/schemas/Seconds", description: When the blocks that it sets end.}
    DeltaReply:
      type: object
      required: [version, changed, routes]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        changed: {$ref: "#/components/schemas/Count", description: "Cells, nodes or edges whose state changed. With none the version stays."}
        walls_kept:
          $ref: "#/components/schemas/Count"
          description: "Only if a change has `blocked: false`. The walls that it named, which stay."
        dry_run: {const: true}
        routes:
          $ref: "#/components/schemas/Routes"
          description: Exactly those that changed; all of them in the first such reply after a restart.

    Traffic:
      type: object
      additionalProperties: false
      properties:
        enabled: {type: boolean}
        hold: {type: boolean, description: No vehicle is released any further.}
        release_ahead: {type: [integer, "null"], minimum: 1, maximum: 64, description: Steps. By default 3.}
        stall_after_s: {type: [number, "null"], description: How long a vehicle with steps may be silent. By default 35.}
        pitch: {type: [number, "null"], minimum: 0.001, description: "Metres between the points of the lattice. By default a cell; needed on a ROS map."}
    TrafficReply:
      type: object
      required: [version, enabled, hold, release_ahead, stall_after_s, pitch, routes]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        enabled: {type: boolean}
        hold: {type: boolean}
        release_ahead: {type: integer}
        stall_after_s: {type: number}
        pitch: {type: [number, "null"]}
        dry_run: {const: true}
        routes: {$ref: "#/components/schemas/Routes"}
    Stopped: {type: [boolean, "null"], description: "It stands at this position, and hands back its release."}
    Hold: {type: [boolean, "null"], description: "While true it is released no further, and the others go round it."}
    MayYield: {type: [boolean, "null"], description: "While true it may be moved to give way, although it is parked or has arrived."}
    Released:
      description: Under traffic, every place that it may drive through now, beginning with its position.
      type: array
      items: {$ref: "#/components/schemas/Stop"}
      minItems: 1

    Zone:
      description: One where, and at least one rule. Where zones overlap, the strictest rule wins. A gate that exists needs no where.
      type: object
      oneOf:
        - {required: [cell]}
        - {required: [cells]}
        - {required: [rect]}
        - {required: [polygon]}
        - {required: [node]}
        - {required: [lane]}
        - {required: [edge]}
        - {propertyNames: {enum: [zone, gate, open_for, ttl_s]}}
      anyOf: [required: [blocked], required: [cost], required: [max_speed], required: [one_way], required: [gate], required: [open_for]]
      additionalProperties: false
      properties:
        zone: {$ref: "#/components/schemas/Id", description: Needed only in an upload's list.}
        cell: {$ref: "#/components/schemas/Place"}
        cells: {$ref: "#/components/schemas/Places"}
        rect: {$ref: "#/components/schemas/Rect"}
        polygon: {$ref: "#/components/schemas/Polygon"}
        node: {$ref: "#/components/schemas/Name"}
        lane: {$ref: "#/components/schemas/Lane"}
        edge: {$ref: "#/components/schemas/Edge"}
        blocked: {type: boolean}
        cost: {$ref: "#/components/schemas/Factor"}
        max_speed: {type: number, minimum: 0.001, description: "It changes `eta_s` and `segments`, never the way."}
        one_way:
          description: "[dx, dy], in the frame of the where. No step with a cell in the zone goes against it."
          type: array
          items: {type: number}
          minItems: 2
          maxItems: 2
        types:
          description: It binds only these, and vehicles that have no type.
          type: array
          items: {$ref: "#/components/schemas/Name"}
          minItems: 1
          maxItems: 16
        loaded: {type: boolean, description: "It binds only vehicles that are so, and those that do not say."}
        allow_exit: {type: boolean, description: A vehicle that is caught inside is led out.}
        gate: {type: boolean, description: "Under traffic it is planned through, but released only to those in `open_for`."}
        open_for: {type: array, items: {type: string}, maxItems: 1024, description: "Sessions, or `*` for all."}
        ttl_s: {$ref: "#/components/schemas/Seconds", description: "When it ends; in a reply, the time that is left."}
    ZoneList:
      type: object
      required: [version, zones]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        zones: {type: array, items: {$ref: "#/components/schemas/Zone"}}
    Station:
      type: object
      required: [places]
      additionalProperties: false
      properties:
        station: {$ref: "#/components/schemas/Name", description: Needed only in an upload's list.}
        id: {$ref: "#/components/schemas/Name", description: Taken in place of `station`.}
        places:
          description: On a graph they are nodes, and a pose stands for the nearest node within 1 m.
          type: array
          items: {oneOf: [$ref: "#/components/schemas/Spot", $ref: "#/components/schemas/Name"]}
          minItems: 1
          maxItems: 64
    StationList:
      type: object
      required: [version, stations]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        stations: {type: array, items: {$ref: "#/components/schemas/Station"}}

    Vehicle:
      description: |
        In a `PUT`, absent keys take their defaults. In a report they stay as they are, and null restores the default.
        Lengths are in metres, or in cells on a map with no resolution.
      type: [object, "null"]
      additionalProperties: false
      properties:
        moves: {enum: [4, 8, null], description: The neighbours that it can step to. By default 8.}
        radius: {type: [number, "null"], minimum: 0, description: Kept from all obstacles. By default 0; needed on a ROS map.}
        margin: {type: [number, "null"], minimum: 0, description: "Kept too, except at the ends. By default a fifth of `radius`."}
        tolerance: {type: [number, "null"], minimum: 0, description: A pose this near its goal has arrived. By default 0.25.}
        turn_cost: {type: [number, "null"], minimum: 0, maximum: 10000, description: Added for each quarter turn.}
        unknown:
          description: The cost of unknown cells. By default they are blocked.
          oneOf: [$ref: "#/components/schemas/Factor", enum: [blocked, null]]
        speed: {type: [number, "null"], minimum: 0.001, description: Gives its routes an `eta_s`.}
        switch_margin:
          description: An open route is kept unless another is cheaper by more than this fraction.
          type: [number, "null"]
          minimum: 0
          maximum: 1
        braking_distance: {type: [number, "null"], minimum: 0, description: "Under traffic, releases reach this far where the way is clear."}
        loaded: {type: [boolean, "null"], description: Selects zones and edges. Needed if a graph's edges depend on it.}
        type:
          description: Selects zones, nodes, edges and actions. Needed if a graph names several types.
          oneOf: [$ref: "#/components/schemas/Name", type: "null"]
        load_set:
          description: What it carries. Needed when it is loaded, if a graph names load sets.
          oneOf: [$ref: "#/components/schemas/Name", type: "null"]
    Session:
      type: object
      required: [start]
      additionalProperties: false
      properties:
        start: {$ref: "#/components/schemas/Place"}
        goal: {$ref: "#/components/schemas/Goal"}
        vehicle: {$ref: "#/components/schemas/Vehicle"}
        seq: {$ref: "#/components/schemas/Seq"}
        hold: {$ref: "#/components/schemas/Hold"}
        may_yield: {$ref: "#/components/schemas/MayYield"}
    Position:
      type: object
      required: [position]
      additionalProperties: false
      properties:
        position: {$ref: "#/components/schemas/Place"}
        goal: {$ref: "#/components/schemas/Goal", description: "Absent keeps the goal, and null parks."}
        vehicle: {$ref: "#/components/schemas/Vehicle"}
        seq: {$ref: "#/components/schemas/Seq", description: Needed under traffic.}
        stopped: {$ref: "#/components/schemas/Stopped"}
        hold: {$ref: "#/components/schemas/Hold"}
        may_yield: {$ref: "#/components/schemas/MayYield"}
    Report:
      type: object
      required: [session, position]
      additionalProperties: false
      properties:
        session: {$ref: "#/components/schemas/Id"}
        position: {$ref: "#/components/schemas/Place"}
        goal: {$ref: "#/components/schemas/Goal", description: "Absent keeps the goal, and null parks."}
        vehicle: {$ref: "#/components/schemas/Vehicle"}
        seq: {$ref: "#/components/schemas/Seq", description: Needed under traffic.}
        stopped: {$ref: "#/components/schemas/Stopped"}
        hold: {$ref: "#/components/schemas/Hold"}
        may_yield: {$ref: "#/components/schemas/MayYield"}
    Batch:
      type: object
      required: [reports]
      additionalProperties: false
      properties:
        reports: {type: array, items: {$ref: "#/components/schemas/Report"}}
    BatchReply:
      type: object
      required: [routes, errors]
      additionalProperties: false
      properties:
        routes: {$ref: "#/components/schemas/Routes"}
        errors: {type: array, items: {allOf: [$ref: "#/components/schemas/Problem", required: [index, session]]}}

    Route:
      type: object
      required: [session, revision, map_version, status, position, goal, cost, length]
      additionalProperties: false
      properties:
        session: {$ref: "#/components/schemas/Id"}
        revision:
          $ref: "#/components/schemas/Count"
          description: |
            Rises when the way ahead, its cost, the status or the release changes, not when the vehicle drives on. It never falls, and
            jumps after a restart. Of two routes keep the one with the higher revision, and then the higher `seq`.
        map_version: {$ref: "#/components/schemas/Count", description: A version of the map for which it holds.}
        seq: {$ref: "#/components/schemas/Count", description: "The last one applied, if any."}
        status: {type: string, enum: [ok, arrived, parked, no_path, off_route, unplanned, stop, stuck, silent]}
        reason:
          description: Three go with `no_path`, one with `unplanned`, and the last four with `stuck`.
          type: string
          enum: [start_blocked, goal_blocked, unreachable, out_of_memory, parked_vehicle, held_vehicle, silent_vehicle, no_room]
        position: {$ref: "#/components/schemas/Stop", description: "On a grid, like all its places, in the form of the session's start."}
        goal: {oneOf: [$ref: "#/components/schemas/Stop", type: "null"]}
        station: {$ref: "#/components/schemas/Label", description: If the goal is one of a station's places.}
        action: {$ref: "#/components/schemas/Label", description: If the goal has one.}
        parameters: {type: object, description: The goal's own.}
        cost: {$ref: "#/components/schemas/Amount"}
        length: {$ref: "#/components/schemas/Amount"}
        eta_s: {type: [number, "null"], description: If the vehicle has a speed.}
        path:
          description: |
            From the position to the goal. With no route it is empty, or under traffic holds the release. On a graph it holds node ids, and
            for a vehicle between nodes begins with the next.
          type: array
          items: {$ref: "#/components/schemas/Stop"}
        points: {type: array, items: {$ref: "#/components/schemas/Pose"}, description: "On a graph, where the nodes of `path` are."}
        segments:
          description: One for each leg, if the map has anything to say of any.
          type: array
          items: {$ref: "#/components/schemas/Segment"}
        stats:
          type: object
          required: [expanded, time_us, memory_bytes]
          additionalProperties: false
          properties:
            expanded: {$ref: "#/components/schemas/Count", description: Nodes that the latest update expanded.}
            time_us: {$ref: "#/components/schemas/Count"}
            memory_bytes: {$ref: "#/components/schemas/Count", description: What the session's search holds.}
            search: {$ref: "#/components/schemas/SearchMethod"}
        vehicle: {$ref: "#/components/schemas/Vehicle", description: "In events, with `?vehicle=true`."}
        released: {$ref: "#/components/schemas/Released"}
        step: {$ref: "#/components/schemas/Count", description: "Under traffic, like the next five: the places that it has driven."}
        waiting_for: {type: array, items: {$ref: "#/components/schemas/Id"}, description: "The sessions in its way, when it has no step."}
        gates: {type: array, items: {$ref: "#/components/schemas/Id"}, description: "The gates ahead, in order."}
        waiting_at: {type: [string, "null"], description: The shut gate that its release ends before.}
        silent: {type: boolean, description: "It has steps, and has not reported for `stall_after_s`."}
        hold: {type: boolean, description: "It is held: by itself, by an operator, or with the whole site."}
        ignored: {const: true, description: The report's `seq` was not above the last.}
    Stop: {description: "A cell, a pose or a node's id.", oneOf: [$ref: "#/components/schemas/Spot", $ref: "#/components/schemas/Label"]}
    Segment:
      description: How to drive a leg. The keys after `lift` are for graphs, and mean what they do on an edge.
      type: object
      required: [from, to]
      additionalProperties: false
      properties:
        from: {$ref: "#/components/schemas/Waypoint", description: "Between nodes, the first is the vehicle's pose."}
        to: {$ref: "#/components/schemas/Waypoint"}
        max_speed: {type: number}
        speed_percent: {type: integer, description: "A limit in per cent, for a vehicle with no `speed`."}
        lift: {oneOf: [const: true, $ref: "#/components/schemas/Label"], description: "It is a ride. On a graph, the lift's name."}
        edge: {type: string}
        orientation: {type: number, description: The one that the route has chosen.}
        orientation_type: {type: string, enum: [tangential, global]}
        rotation_allowed: {type: boolean}
        rotation_at_start: {$ref: "#/components/schemas/Rotation"}
        rotation_at_end: {$ref: "#/components/schemas/Rotation"}
        trajectory: {$ref: "#/components/schemas/Nurbs", description: "Of the whole edge, even if the vehicle is on it."}
        max_height: {type: number}
        min_height: {type: number}
        max_rotation_speed: {type: number}
        door: {$ref: "#/components/schemas/Label"}
        mutex: {$ref: "#/components/schemas/Names"}
        peripherals: {type: array, items: {$ref: "#/components/schemas/GraphPeripheral"}}
        start_actions: {$ref: "#/components/schemas/RequiredActions", description: "In the first segment, those of the node that the vehicle is on."}
        actions: {$ref: "#/components/schemas/RequiredActions", description: Those of the edge.}
        node_actions: {$ref: "#/components/schemas/RequiredActions", description: Those of the node at its end.}
        node_yaw: {type: number, description: How the vehicle must face on that node.}
        node_lift: {$ref: "#/components/schemas/Label"}
        node_mutex: {$ref: "#/components/schemas/Names"}
    RequiredActions: {type: array, items: {$ref: "#/components/schemas/GraphAction"}}
    Order:
      description: A VDA 5050 order. Without traffic all of it is base. The standard's own schemas describe its nodes and edges.
      type: object
      required: [headerId, timestamp, version, manufacturer, serialNumber, orderId, orderUpdateId, nodes, edges]
      additionalProperties: false
      properties:
        headerId: {type: integer}
        timestamp: {type: string, format: date-time}
        version: {type: string}
        manufacturer: {type: string}
        serialNumber: {type: string}
        orderId: {type: string}
        orderUpdateId: {type: integer}
        nodes: {type: array, minItems: 1, items: {type: object, required: [nodeId, sequenceId, released, nodePosition, actions]}}
        edges: {type: array, items: {type: object, required: [edgeId, sequenceId, released, length, actions]}}
    RosPath:
      description: A nav_msgs/Path without stamps, with a pose at least every 5 cm. It ends at the first lift.
      type: object
      required: [header, poses]
      additionalProperties: false
      properties:
        header: {const: {frame_id: map}}
        poses: {type: array, items: {type: object, required: [header, pose]}}
    Routes: {type: array, items: {$ref: "#/components/schemas/Route"}}
    RouteList:
      type: object
      required: [version, routes]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        routes: {$ref: "#/components/schemas/Routes"}

    Target: {description: "A goal, which may not be null.", anyOf: [$ref: "#/components/schemas/Job", $ref: "#/components/schemas/Place"]}
    PlanQuestion:
      type: object
      required: [start, goal]
      additionalProperties: false
      properties:
        start: {$ref: "#/components/schemas/Place"}
        goal: {$ref: "#/components/schemas/Target"}
        vehicle: {$ref: "#/components/schemas/Vehicle"}
        algorithm:
          description: By default the fastest exact one. The last four sample, and need a grid and no `turn_cost`.
          enum: [astar, dijkstra, dstar_lite, lpa_star, rrt, rrt_star, rrt_then_astar, astar_then_rrt_star, null]
        heuristic:
          description: Not for `dijkstra` or sampling. The default never overestimates.
          enum: [zero, manhattan, euclidean, octile, chebyshev, blend, landmarks, null]
        weight: {type: [number, "null"], minimum: 1, maximum: 100, description: Multiplies the heuristic.}
        changes: {$ref: "#/components/schemas/Changes", description: Supposed for this plan only.}
        source:
          description: "Whose blocks the changes set and lift, as in a delta."
          oneOf: [$ref: "#/components/schemas/Id", enum: ["*", null]]
        budget_ms:
          description: "By default none. For sampling it is 500, or 60000 with `max_samples`."
          type: [number, "null"]
          minimum: 0
          maximum: 60000
        window:
          description: "For `astar` and `dijkstra`: how far from the start to search along each axis, in metres or else cells."
          type: [number, "null"]
          minimum: 0.001
        queue_cap: {type: [integer, "null"], minimum: 1, maximum: 10000, description: "For `astar` and `dijkstra`: the open nodes to keep."}
        seed: {type: [integer, "null"], format: int64, minimum: 0, description: Of the samples. By default 0.}
        max_samples: {type: [integer, "null"], format: int64, minimum: 1, description: Ends sampling at the same point every time.}
    Plan:
      description: Keys that a route has too mean the same here.
      type: object
      required: [map_version, status, position, goal, cost, length, optimal, stats]
      additionalProperties: false
      properties:
        map_version: {$ref: "#/components/schemas/Count", description: "The version that it was planned on, without its `changes`."}
        status:
          description: "`timeout` has no path, though one may exist. A `partial` path ends short of the goal."
          type: string
          enum: [ok, arrived, no_path, off_route, timeout, partial]
        reason: {type: string, enum: [start_blocked, goal_blocked, unreachable], description: With `no_path`.}
        position: {$ref: "#/components/schemas/Waypoint"}
        goal: {$ref: "#/components/schemas/Waypoint"}
        station: {$ref: "#/components/schemas/Label"}
        action: {$ref: "#/components/schemas/Label"}
        parameters: {type: object}
        cost: {$ref: "#/components/schemas/Amount"}
        length: {$ref: "#/components/schemas/Amount"}
        eta_s: {type: [number, "null"]}
        path: {type: array, items: {$ref: "#/components/schemas/Waypoint"}}
        points: {type: array, items: {$ref: "#/components/schemas/Pose"}}
        segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
        trace: {$ref: "#/components/schemas/Trace", description: "With `?trace=true`."}
        optimal: {type: boolean, description: Whether the search was one that is sure to find the least cost.}
        stats:
          type: object
          required: [expanded, time_us, memory_bytes]
          additionalProperties: false
          properties:
            expanded: {$ref: "#/components/schemas/Count", description: "Nodes expanded, and those of a sampled tree."}
            time_us: {$ref: "#/components/schemas/Count"}
            memory_bytes: {$ref: "#/components/schemas/Count"}
            search: {$ref: "#/components/schemas/SearchMethod"}
            first: {$ref: "#/components/schemas/Effort", description: "If a search was repaired: the plan without the changes."}
            repair: {$ref: "#/components/schemas/Effort", description: The rest of the work.}
            samples: {$ref: "#/components/schemas/Count", description: "If it samples, how many it drew."}
            first_cost: {type: number, description: "If it samples, the cost of the path that it began to improve."}
    SearchMethod:
      description: >-
        Which search ran, if any did: a new one by `jumps` over even floor, a `fresh` one node by node, or the `repair` of
        a kept one.
      enum: [jumps, fresh, repair]
    Waypoint:
      description: A sampled path in cells has fractions. Whole numbers are the centres of cells.
      anyOf: [$ref: "#/components/schemas/Stop", {type: array, items: {type: number}, minItems: 2, maxItems: 3}]
    Effort:
      type: object
      required: [expanded, time_us]
      additionalProperties: false
      properties:
        expanded: {$ref: "#/components/schemas/Count"}
        time_us: {$ref: "#/components/schemas/Count"}
    Trace:
      description: Where a search has been. Headings are not told apart.
      type: object
      required: [complete]
      oneOf: [required: [runs], required: [nodes]]
      additionalProperties: false
      properties:
        runs:
          description: "On a grid, cells that follow each other in a row, as [column, row, floor, count]."
          type: array
          items: {type: array, items: {type: integer}, minItems: 4, maxItems: 4}
        nodes: {$ref: "#/components/schemas/Names", description: On a graph.}
        tree:
          description: "The legs of a sampled tree, as [x0, y0, x1, y1, floor] in cells. Whole numbers are centres."
          type: array
          items: {type: array, items: {type: number}, minItems: 5, maxItems: 5}
        complete: {type: boolean, description: "False beyond 1,048,576 nodes, 200,000 runs or 50,000 legs, or without memory."}
    Search:
      type: object
      required: [trip, held, replan]
      additionalProperties: false
      properties:
        trip: {$ref: "#/components/schemas/Session", description: "As it is now. With a goal, a plan takes it."}
        held:
          description: What the session keeps for its next replan. Null under traffic control, or without memory to tell.
          oneOf: [$ref: "#/components/schemas/Trace", type: "null"]
        replan:
          description: The last that expanded a node, if that was recorded.
          type: [object, "null"]
          required: [map_version, trip, expanded, time_us, trace]
          additionalProperties: false
          properties:
            map_version: {$ref: "#/components/schemas/Count"}
            trip: {$ref: "#/components/schemas/PlanQuestion", description: As it was then.}
            expanded: {$ref: "#/components/schemas/Count"}
            time_us: {$ref: "#/components/schemas/Count", description: With the time that recording took.}
            trace: {$ref: "#/components/schemas/Trace"}
    Samples:
      type: object
      required: [version, width, height, step, runs]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        width: {$ref: "#/components/schemas/Count"}
        height: {$ref: "#/components/schemas/Count"}
        step: {$ref: "#/components/schemas/Count", description: The side of a sample in cells.}
        runs:
          description: |
            Row after row, five numbers for each run of like samples: how many they are; the per cent of cells that are
            walls, and that are unknown, rounded up; the highest cost, in per cent; and the sum of 1 for any block, 2 for a
            keepout mask and 4 for a speed mask.
          type: array
          items: {type: integer}
        areas: {type: array, items: {$ref: "#/components/schemas/Area"}, description: On a graph.}
    MatrixQuestion:
      description: It may ask for 1,000,000 costs at most.
      type: object
      required: [sources, targets]
      additionalProperties: false
      properties:
        sources: {$ref: "#/components/schemas/Places", maxItems: 2000}
        targets: {type: array, items: {$ref: "#/components/schemas/Target"}, maxItems: 2000}
        vehicle: {$ref: "#/components/schemas/Vehicle"}
    Matrix:
      type: object
      required: [version, costs]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        costs:
          description: A row for each source, and in it a cost for each target. Null where there is no way.
          type: array
          items: {type: array, items: {type: [number, "null"], minimum: 0}}

    Event:
      anyOf:
        - properties: {event: {const: route}, data: {$ref: "#/components/schemas/Route"}}
        - properties: {event: {const: position}, data: {$ref: "#/components/schemas/PositionEvent"}}
        - properties: {event: {const: map}, data: {$ref: "#/components/schemas/MapEvent"}}
        - properties: {event: {const: removed}, data: {$ref: "#/components/schemas/RemovedEvent"}}
        - properties: {event: {const: resync}, data: {const: {}, description: "Forget all routes; a snapshot follows."}}
    PositionEvent:
      description: A report that left the revision as it was.
      type: object
      required: [session, revision, map_version, position, cost, length]
      additionalProperties: false
      properties:
        session: {$ref: "#/components/schemas/Id"}
        revision: {$ref: "#/components/schemas/Count"}
        map_version: {$ref: "#/components/schemas/Count"}
        seq: {$ref: "#/components/schemas/Count"}
        position: {$ref: "#/components/schemas/Stop"}
        cost: {$ref: "#/components/schemas/Amount"}
        length: {$ref: "#/components/schemas/Amount"}
        eta_s: {type: [number, "null"]}
        released: {$ref: "#/components/schemas/Released"}
        step: {$ref: "#/components/schemas/Count"}
        vehicle: {$ref: "#/components/schemas/Vehicle", description: "With `?vehicle=true`."}
    MapEvent:
      type: object
      required: [version, changes]
      additionalProperties: false
      properties:
        version: {$ref: "#/components/schemas/Count"}
        changes:
          description: Null for a snapshot, an upload, or a change that is too long to repeat. Export the map then.
          oneOf: [$ref: "#/components/schemas/Changes", type: "null"]
        source: {type: string}
        ttl_s: {$ref: "#/components/schemas/Seconds"}
        expired: {const: true, description: "Blocks, areas or zones have ended. The changes are the places that no source blocks now."}
        zones: {type: array, items: {$ref: "#/components/schemas/Zone"}}
        zones_removed: {type: array, items: {$ref: "#/components/schemas/Id"}}
        stations: {type: array, items: {$ref: "#/components/schemas/Station"}}
        stations_removed: {$ref: "#/components/schemas/Names"}
        areas: {type: array, items: {$ref: "#/components/schemas/Area"}}
        traffic: {$ref: "#/components/schemas/Traffic"}
        areas_removed: {type: array, items: {$ref: "#/components/schemas/Id"}}
    RemovedEvent:
      description: A session was deleted; or the map was, which ends the stream.
      type: object
      oneOf: [required: [session], required: [map]]
      additionalProperties: false
      properties:
        session: {$ref: "#/components/schemas/Id"}
        map: {$ref: "#/components/schemas/Id"}

    About:
      type: object
      required: [name, version, may_write, limits]
      additionalProperties: false
      properties:
        name: {const: fleetpathd}
        version: {type: string}
        may_write: {type: boolean, description: False with the token that only reads.}
        limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Count"}}
    Problem:
      description: An RFC 9457 problem document.
      type: object
      required: [type, title, status, code, detail]
      additionalProperties: false
      properties:
        type: {type: string, pattern: "^urn:fleetpath:problem:[a-z_]+$"}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: "Stable, for programs."}
        detail: {type: string, description: "The cause and the mend, for people."}
        pointer: {type: string, description: A JSON pointer into the request's body.}
        line: {type: integer, minimum: 1, description: A line of the request's body.}
        index: {$ref: "#/components/schemas/Count", description: "In a batch, the report's place."}
        session: {type: [string, "null"], description: "In a batch, the report's session if it could be read."}
      anyOf:
        - properties: {status: {const: 400}, code: {enum: [bad_request, bad_json, bad_map]}}
        - properties: {status: {const: 401}, code: {enum: [unauthorized]}}
        - properties: {status: {const: 403}, code: {enum: [read_only, foreign_origin]}}
        - properties: {status: {const: 404}, code: {enum: [not_found, map_not_found, session_not_found, zone_not_found, station_not_found]}}
        - properties: {status: {const: 405}, code: {enum: [method_not_allowed]}}
        - properties: {status: {const: 408}, code: {enum: [request_timeout]}}
        - properties: {status: {const: 409}, code: {enum: [map_conflict, station_in_use, no_route, steps_released, traffic_conflict]}}
        - properties: {status: {const: 412}, code: {enum: [stale_version]}}
        - properties: {status: {const: 413}, code: {enum: [too_large]}}
        - properties:
            status: {const: 422}
            code:
              enum: [unknown_key, unsupported, missing_key, bad_value, bad_id, off_map, wrong_units, unknown_station,
                     unknown_node, unknown_edge, unknown_action, needs_graph]
        - properties: {status: {const: 429}, code: {enum: [too_many]}}
        - properties: {status: {const: 503}, code: {enum: [out_of_memory, unavailable]}}
