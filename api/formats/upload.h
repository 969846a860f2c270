/* Reads an uploaded map of any format, told apart by its content. */
#pragma once

#include "api/formats/layout.h"

bool upload_is_json(Text body);

/* Sets the survey's grid, which is finished, and which masks it brings. JSON must have been weighed. */
bool upload_read(Text body, const Reader *reader, Survey *survey);
