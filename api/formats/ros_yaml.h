/* The YAML file that goes with the image of a ROS map or mask. */
#pragma once

#include "api/formats/layout.h"

typedef enum { MODE_TRINARY, MODE_SCALE, MODE_RAW } RosMode;

typedef struct {
    FloorPlan plan; /* without a size */
    RosMode mode;
    bool negate;
    double free_thresh, occupied_thresh;
} RosYaml;

/* Whether it looks like one. It may still be wrong. */
bool ros_yaml_recognises(Text text);

bool ros_yaml_read(Text text, RosYaml *yaml, Problem *problem);
