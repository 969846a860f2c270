/* The plant models of openTCS. */
#pragma once

#include "api/formats/layout.h"

/* Any XML is recognised, so that a refusal can say what it lacks. */
bool opentcs_recognises(Text text);

/* Our JSON for graphs, or NULL with a problem. */
json_t *opentcs_translate(Text text, const Reader *reader);
