/* Reads an image of any format, told apart by its content. */
#pragma once

#include "api/formats/raster.h"

/* Such as "a PNG image", also for common formats that cannot be read. NULL if it is none of them. */
const char *image_kind(Text file);

/* As raster_end. */
Grid *image_read(Text file, Raster *raster);
