/* The project's own YAML as JSON. It has no limits, so it is not for uploads. */
#pragma once

#include "api/buffer.h"

void yaml_write_as_json(Buffer *out, const char *yaml);
