/* The part of a change or a zone that says where. */
#pragma once

#include "api/place_json.h"
#include "planner/map/where.h"

#define WHERE_KEYS "cell, cells, rect, polygon, node, lane, edge"

/* Free `where` whatever the result. */
bool where_read(const Field *object, Where *where);

/* Says why the map refused one of its places. Returns false. */
bool where_explain(const Field *object, const Where *where, Status status, size_t place, const Frame *frame);

/* One member, with no comma. */
void where_write(Buffer *out, const Where *where, const Frame *frame);
