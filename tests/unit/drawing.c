#include "tests/unit/drawing.h"

#include <string.h>

Drawing drawing;

static Cell cell_of(const char *text, char letter) {
    const int32_t at = (int32_t)(strchr(text, letter) - text);
    return (Cell){at % (drawing.floor.width + 1), at / (drawing.floor.width + 1)};
}

static const Route *judged(Report report) {
    const Answer *answer = yard_report(&drawing.yard, report);
    ck_assert_int_eq(answer->status, STATUS_OK);
    judge_route(&drawing.floor, &answer->route);
    return &answer->route;
}

const Route *draw(const char *text, uint32_t moves) {
    yard_close(&drawing.yard);
    floor_free(&drawing.floor);
    drawing.floor = floor_from_text(text);
    yard_open(&drawing.yard, &drawing.floor);
    return judged(report_open(AGV, cell_of(text, 'S'), cell_of(text, strchr(text, 'G') ? 'G' : 'S'), moves));
}

const Route *drive_to(Cell position) {
    return judged(report_position(AGV, position));
}

const Route *current_route(void) {
    return judged((Report){.kind = REPORT_READ, .session = AGV});
}

const Route *set_blocked(Rect area, bool blocked) {
    floor_set_blocked(&drawing.floor, area, blocked);
    ck_assert_int_eq(yard_block(&drawing.yard, area, blocked)->status, STATUS_OK);
    return current_route();
}
