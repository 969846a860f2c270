#include "api/picture/part.h"

#include <inttypes.h>

bool check_floor(const Frame *frame, const Query *query, Problem *problem) {
    return query->floor < frame_levels(frame) ||
           problem_set(problem, PROBLEM_OFF_MAP, "?floor is %" PRIu64 ", but the map's floors run from 0 to %u.",
                       query->floor, frame_levels(frame) - 1);
}

bool choose_part(const Frame *frame, const Query *query, Rect *part, Problem *problem) {
    if (!check_floor(frame, query, problem)) {
        return false;
    }
    const Rect floor = frame_floor_rect(frame, (uint32_t)query->floor);
    const Rect own = {0, 0, floor.x1, floor.y1 - floor.y0};
    const Rect chosen = query->has_rect ? rect_intersection(query->rect, own) : own;
    if (rect_is_empty(chosen)) {
        return problem_set(problem, PROBLEM_OFF_MAP, "?rect is off the map, whose cells run from [0, 0] to [%d, %d].",
                           own.x1, own.y1);
    }
    *part = (Rect){chosen.x0, chosen.y0 + floor.y0, chosen.x1, chosen.y1 + floor.y0};
    return true;
}
