/* GET .../sessions/{session}/search */
#include "api/handlers.h"
#include "api/recording_json.h"
#include "api/trip_json.h"

bool read_watch(Call *call, json_t *body) {
    call->command.wishes.sketch = call->member;
    call->command.wishes.records = true;
    return read_look(call, body);
}

/* As the body of a plan. */
static void write_question(Buffer *out, const Trip *trip) {
    trip_write(out, &(Trip){.position = trip->position,
                            .node = trip->node,
                            .goal = trip->goal,
                            .has_goal = trip->has_goal,
                            .station = trip->station,
                            .errand = trip->errand,
                            .vehicle = trip->vehicle});
}

static void write_replan(Buffer *out, const Recording *recording) {
    buffer_add_text(out, "{\"map_version\":");
    buffer_add_number(out, recording->map_version);
    buffer_add_text(out, ",\"trip\":");
    write_question(out, &recording->trip);
    buffer_add_text(out, ",");
    effort_write(out, &recording->stats);
    buffer_add_text(out, ",\"trace\":");
    recording_write(out, recording);
    buffer_add_text(out, "}");
}

void write_search(Call *call) {
    const Answer *answer = &call->effects.batch.tasks[0].answer;
    const Frame *frame = call->effects.grid->frame;
    Buffer *out = &call->reply.body;
    if (answer->status != STATUS_OK) {
        write_answer(call);
        return;
    }
    buffer_add_text(out, "{\"trip\":");
    write_question(out, &answer->route.trip);
    if (!answer->sketch) {
        buffer_add_text(out, ",\"held\":null,\"replan\":null}\n");
        return;
    }
    buffer_add_text(out, ",\"held\":");
    sketch_write(out, answer->sketch, frame);
    buffer_add_text(out, ",\"replan\":");
    if (answer->recording && answer->recording->frame == frame) {
        write_replan(out, answer->recording);
    } else {
        buffer_add_text(out, "null");
    }
    buffer_add_text(out, "}\n");
}

size_t size_of_search(const Call *call) {
    const Answer *answer = &call->effects.batch.tasks[0].answer;
    return sketch_json_size(answer->sketch) + recording_json_size(answer->recording);
}
