/* What the working vehicles got done, and where they lost their time. */
#pragma once

#include "scripts/simulator/agv.h"

typedef enum {
    ACTIVITY_DRIVING,
    ACTIVITY_WAITING,
    ACTIVITY_STUCK,
    ACTIVITY_STALLED,
    ACTIVITY_BROKEN_DOWN,
    ACTIVITIES
} Activity;

typedef struct {
    uint64_t steps, goals, goals_given_up, obstacles;
    uint64_t vehicle_steps[ACTIVITIES];
    json_t *waits;         /* the steps waited or stuck, by the words for a place */
    json_t *stuck_reasons; /* the steps stuck, by reason */
} Score;

Score score_new(void);
void score_free(Score *score);

/* One step of one vehicle. */
void score_count(Score *score, const Chart *chart, const Agv *agv, Activity activity);

void score_print(const Score *score, FILE *out);
void score_print_bottlenecks(const Score *score, FILE *out);
