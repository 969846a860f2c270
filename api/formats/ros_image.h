/* The greys of a ROS map or mask, read by the rules of Nav2's map server. */
#pragma once

#include "api/formats/ros_yaml.h"

/* A grid, not yet finished, with the image in one layer: the layout, the keepout mask or the speed mask. */
Grid *ros_image_read(Text file, const RosYaml *yaml, GridLayer layer, const Reader *reader);
