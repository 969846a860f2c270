/* Reads an uploaded map of any format, told apart by its content. */
#pragma once

#include "api/formats/layout.h"

bool upload_is_json(Text body);

/* A finished grid, or NULL with a problem. JSON must have been weighed. */
Grid *upload_read(Text body, const Reader *reader);
