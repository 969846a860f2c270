levels:
  L1:
    lanes:
    - [0, 1, &o {door_name: d, mutex: m, speed_limit: 0.5, orientation_constraint: backward}]
    - [1, 0, *o]
    vertices:
    - [0, 0, {name: a, dock_name: k}]
    - [3, 0, {name: '', lift: up, mutex: m}]
  L2:
    vertices:
    - [3, 0, {name: a, lift: up}]
