/* Netpbm images: PBM, PGM and PPM, as text or binary. */
#pragma once

#include "api/formats/raster.h"

bool pnm_recognises(Text file);
bool pnm_read(Text file, Raster *raster);
