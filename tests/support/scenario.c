#include "tests/support/scenario.h"

#include "planner/array.h"

#include <stdio.h>
#include <string.h>

/* A row is: bucket, map, width, height, start x and y, goal x and y, optimum. */
enum { FIRST_NUMBER = 4, COLUMNS = 9 };

static bool read_row(char *line, Scenario *scenario) {
    double numbers[COLUMNS];
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, " \t", &rest); word && count < COLUMNS; word = strtok_r(NULL, " \t", &rest)) {
        numbers[count++] = strtod(word, NULL);
    }
    const double *trip = &numbers[FIRST_NUMBER];
    if (count == COLUMNS) {
        *scenario = (Scenario){{(int32_t)trip[0], (int32_t)trip[1]}, {(int32_t)trip[2], (int32_t)trip[3]}, trip[4]};
    }
    return count == COLUMNS;
}

Scenario *scenarios_read(const char *map_path, size_t *count) {
    char line[1024];
    const char *ending = strrchr(map_path, '.');
    snprintf(line, sizeof line, "%.*s.scen", ending ? (int)(ending - map_path) : 0, map_path);
    FILE *file = fopen(line, "r");
    Scenario *scenarios = NULL;
    size_t capacity = 0;
    *count = 0;
    while (file && fgets(line, sizeof line, file)) {
        scenarios = array_grow(scenarios, *count, &capacity, sizeof *scenarios);
        if (!scenarios) {
            abort();
        }
        *count += read_row(line, &scenarios[*count]);
    }
    if (file) {
        fclose(file);
    }
    return scenarios;
}
