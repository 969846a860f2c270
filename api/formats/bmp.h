/* Windows bitmaps: with a palette, with bit fields, or in RLE8. */
#pragma once

#include "api/formats/raster.h"

bool bmp_recognises(Text file);
bool bmp_read(Text file, Raster *raster);
