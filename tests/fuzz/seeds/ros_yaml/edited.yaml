%YAML:1.0
---
extra: &a {b: [1]}
more: *a
mode: "Scale"
resolution: "1"
origin:
- 0
- 0.5
- 0
negate: true
occupied_thresh: 1
free_thresh: 0
