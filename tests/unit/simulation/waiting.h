/* The fourth promise: vehicles never wait for each other in a circle, and one that cannot get on says why. */
#pragma once

#include <jansson.h>

/* Of all a map's routes at one moment. What is wrong with the route that it puts in `culprit`, or NULL. */
const char *waiting_find_fault(const json_t *routes, const json_t **culprit);
