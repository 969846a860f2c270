/* The .map files of the Moving AI benchmarks: type, height and width lines, the word map, then a letter for each cell.
 */
#pragma once

#include "api/formats/layout.h"

bool moving_ai_recognises(Text text);
Grid *moving_ai_read(Text text, const Reader *reader);
