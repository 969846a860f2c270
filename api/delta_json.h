/* Changes as JSON, in deltas, uploads and events. */
#pragma once

#include "api/where_json.h"
#include "planner/map/edit.h"

/* Free `delta` whatever the result. */
bool delta_read(const Field *object, Delta *delta);
bool delta_read_source(const Field *source, Delta *delta); /* after its changes */
bool delta_read_changes(const Field *changes, Delta *delta);

static inline bool delta_switches_blocks(const Delta *delta, Switch how) {
    for (size_t i = 0; i < delta->count; i++) {
        if (delta->changes[i].blocked == how) {
            return true;
        }
    }
    return false;
}

/* Says why the map refused a delta whose list stood at /changes. Returns false. */
bool delta_explain(const Delta *delta, Status status, const Fault *fault, const Frame *frame, Problem *problem);

/* Its members, each after a comma. */
void delta_write(Buffer *out, const Delta *delta, const Frame *frame);

/* A change that does to an area of one floor what `model` does. */
void change_write_area(Buffer *out, Change model, Rect area, const Frame *frame);

/* The same for a node or an edge. Parallel edges may share their name: false, with nothing written, if every name for
 * it also means one that has other `bits` in the layer. */
bool change_write_element(Buffer *out, Change model, uint32_t element, const Frame *frame, const Layer *layer,
                          uint16_t bits);

/* These give 0 for a field that is not given. */
bool field_weight(const Field *cost, uint16_t *weight);
bool field_life(const Field *ttl_s, int64_t *life_ms);

void weight_write(Buffer *out, uint16_t weight);

/* In seconds, and at least a millisecond. */
void life_write(Buffer *out, int64_t life_ms);
