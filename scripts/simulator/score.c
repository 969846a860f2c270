#include "scripts/simulator/score.h"

#include <inttypes.h>

enum { BOTTLENECKS_SHOWN = 5 };

Score score_new(void) {
    return (Score){.waits = must_have(json_object()), .stuck_reasons = must_have(json_object())};
}

void score_free(Score *score) {
    json_decref(score->waits);
    json_decref(score->stuck_reasons);
}

static void count_once_more(json_t *counts, const char *key) {
    json_object_set_new(counts, key, json_integer(member_whole(counts, key) + 1));
}

static void describe_wait(Buffer *words, const Chart *chart, const Agv *agv) {
    const Location at = agv->at;
    const char *gate = member_text(agv->route, "waiting_at");
    if (*gate) {
        buffer_add_format(words, "gate %s", gate);
    } else if (chart->form == CHART_NODES) {
        buffer_add_format(words, "node %s", member_text(chart_node(chart, at.node), "id"));
    } else if (chart->form == CHART_POSES) {
        buffer_add_format(words, "x %.2f, y %.2f", at.x, at.y);
    } else {
        buffer_add_format(words, "cell [%.0f, %.0f]", at.x / chart->cell_size, at.y / chart->cell_size);
    }
    if (!*gate && chart->form != CHART_NODES && chart->floor_count > 1) {
        buffer_add_format(words, " on floor %u", at.floor);
    }
}

void score_count(Score *score, const Chart *chart, const Agv *agv, Activity activity) {
    score->vehicle_steps[activity]++;
    if (activity == ACTIVITY_STUCK) {
        count_once_more(score->stuck_reasons, member_text(agv->route, "reason"));
    }
    /* In the first step all wait for their first goal. */
    if ((activity == ACTIVITY_WAITING || activity == ACTIVITY_STUCK) && score->steps) {
        Buffer words = {0};
        describe_wait(&words, chart, agv);
        count_once_more(score->waits, must_have(words.data));
        buffer_free(&words);
    }
}

static double share(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

void score_print(const Score *score, FILE *out) {
    static const char *const NAMES[ACTIVITIES] = {"Driving", "Waiting", "Stuck", "Stalled", "Broken down"};
    fprintf(out, "%-15s%" PRIu64 "\n", "Steps", score->steps);
    fprintf(out, "%-15s%" PRIu64 " (%.2f a step)\n", "Goals reached", score->goals, share(score->goals, score->steps));
    if (score->goals_given_up) {
        fprintf(out, "%-15s%" PRIu64 " (they had no path)\n", "Goals given up", score->goals_given_up);
    }
    uint64_t total = 0;
    for (Activity activity = 0; activity < ACTIVITIES; activity++) {
        total += score->vehicle_steps[activity];
    }
    for (Activity activity = 0; activity < ACTIVITIES; activity++) {
        fprintf(out, "%-15s%.1f%%", NAMES[activity], 100 * share(score->vehicle_steps[activity], total));
        const char *reason = NULL;
        json_t *steps = NULL;
        json_object_foreach (activity == ACTIVITY_STUCK ? score->stuck_reasons : NULL, reason, steps) {
            fprintf(out, ", %" JSON_INTEGER_FORMAT " steps for %s", json_integer_value(steps), reason);
        }
        fputc('\n', out);
    }
    if (score->obstacles) {
        fprintf(out, "%-15s%" PRIu64 "\n", "Obstacles", score->obstacles);
    }
}

void score_print_bottlenecks(const Score *score, FILE *out) {
    json_t *left = json_copy(score->waits);
    for (size_t rank = 0; rank < BOTTLENECKS_SHOWN && json_object_size(left); rank++) {
        const char *worst = "";
        const char *place = NULL;
        json_t *steps = NULL;
        json_object_foreach (left, place, steps) {
            worst = json_integer_value(steps) > member_whole(left, worst) ? place : worst;
        }
        fprintf(out, "%-15s%" JSON_INTEGER_FORMAT " steps lost at %s\n", rank ? "" : "Bottlenecks",
                member_whole(left, worst), worst);
        json_object_del(left, worst);
    }
    json_decref(left);
}
