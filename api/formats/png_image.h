/* PNG images of every kind. Samples are taken as they are stored: no gamma or colour profile is applied. */
#pragma once

#include "api/formats/raster.h"

bool png_image_recognises(Text file);
bool png_image_read(Text file, Raster *raster);
