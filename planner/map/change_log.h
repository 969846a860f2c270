/* The latest areas where a map got cheaper, from which sleeping searches catch up. A search finds rises by itself. */
#pragma once

#include "planner/map/areas.h"

enum { CHANGE_LOG_CAPACITY = 16384 };

typedef struct {
    uint64_t end; /* the number of areas ever logged */
    Rect ring[CHANGE_LOG_CAPACITY];
} ChangeLog;

static inline void change_log_append(ChangeLog *log, const Areas *falls) {
    for (size_t i = 0; i < falls->count; i++) {
        log->ring[log->end++ % CHANGE_LOG_CAPACITY] = falls->areas[i];
    }
}

static inline bool change_log_holds(const ChangeLog *log, uint64_t position) {
    return log->end - position <= CHANGE_LOG_CAPACITY;
}

static inline Rect change_log_at(const ChangeLog *log, uint64_t position) {
    return log->ring[position % CHANGE_LOG_CAPACITY];
}
