/* A ROS map as a form: a YAML file and an image, and the same again for each mask. */
#pragma once

#include "api/formats/layout.h"
#include "api/formats/multipart.h"

#define ROS_MAP_EXAMPLE "curl -X PUT -F yaml=@map.yaml -F image=@map.pgm"

/* As upload_read. */
bool ros_map_read(Multipart *form, const Reader *reader, Survey *survey);
