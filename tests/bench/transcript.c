#include "tests/bench/transcript.h"

#include <stdarg.h>
#include <stdio.h>

static FILE *transcript;

void transcript_open(const char *path) {
    transcript = fopen(path, "w");
    if (!transcript) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

void transcript_close(void) {
    if (transcript) {
        fclose(transcript);
        transcript = NULL;
    }
}

void transcribe(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (transcript) {
        vfprintf(transcript, format, arguments);
    }
    va_end(arguments);
}

void transcribe_floor(const Floor *floor, double resolution) {
    transcribe("[\"upload\",\"PUT\",\"\",{\"resolution\":%.17g,\"rows\":[", resolution);
    for (Cell cell = {0, 0}; cell.y < floor->height; cell.y++) {
        transcribe("%s\"", cell.y ? "," : "");
        for (cell.x = 0; cell.x < floor->width; cell.x++) {
            transcribe("%c", floor_is_open(floor, cell) ? '.' : '#');
        }
        transcribe("\"");
    }
    transcribe("]}]\n");
}

void transcribe_block(Rect area, bool lands) {
    transcribe("[\"timed\",\"POST\",\"/deltas\",{\"changes\":[{\"rect\":[%d,%d,%d,%d],\"blocked\":%s}]}]\n", area.x0,
               area.y0, area.x1, area.y1, lands ? "true" : "false");
}

void transcribe_baseline(const char *name, double baseline_us) {
    transcribe("[\"baseline\",\"%s\",%.0f]\n", name, baseline_us);
}

void transcribe_costs(Yard *yard, double unit) {
    const Batch *routes = &yard_execute(yard, (Command){.kind = COMMAND_READ_ROUTES})->batch;
    double costs = 0;
    for (size_t i = 0; i < routes->count; i++) {
        const Way *way = &routes->tasks[i].answer.route.way;
        costs += way_is_found(way) ? (double)way->cost * unit : 0;
    }
    transcribe("[\"costs\",%.17g]\n", costs);
}
