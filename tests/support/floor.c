#include "tests/support/floor.h"

#include "tests/support/frontier.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t area_of(const Floor *floor) {
    return (size_t)floor->width * (size_t)floor->height;
}

Floor floor_new(int32_t width, int32_t height) {
    Floor floor = {width, height, NULL};
    floor.squares = must_allocate(area_of(&floor), sizeof(Square));
    for (size_t i = 0; i < area_of(&floor); i++) {
        floor.squares[i].cost = 1;
    }
    return floor;
}

Floor floor_copy(const Floor *floor) {
    const Floor copy = floor_new(floor->width, floor->height);
    memcpy(copy.squares, floor->squares, area_of(floor) * sizeof(Square));
    return copy;
}

void floor_free(Floor *floor) {
    free(floor->squares);
}

Square *floor_at(const Floor *floor, Cell cell) {
    return &floor->squares[(size_t)cell.y * (size_t)floor->width + (size_t)cell.x];
}

void floor_set_blocked(const Floor *floor, Rect area, bool blocked) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            floor_at(floor, cell)->blocked = blocked;
        }
    }
}

Floor floor_from_text(const char *text) {
    const int32_t width = (int32_t)strcspn(text, "\n");
    const Floor floor = floor_new(width, ((int32_t)strlen(text) + 1) / (width + 1));
    for (Square *square = floor.squares; *text; text++) {
        if (*text != '\n') {
            *square++ = (Square){*text == '#', *text == '?', .cost = *text >= '1' && *text <= '9' ? *text - '0' : 1};
        }
    }
    return floor;
}

Floor floor_warehouse(int32_t racks_across, int32_t racks_down, int32_t aisle) {
    enum { RACK_LENGTH = 10, RACK_DEPTH = 2, HALL = 50 };
    const int32_t racks_width = racks_across * (RACK_LENGTH + aisle) - aisle;
    const Floor floor = floor_new(racks_width + 2 * HALL, racks_down * (RACK_DEPTH + aisle) + aisle);
    for (int32_t y = 0; y < floor.height; y++) {
        for (int32_t x = 0; x < racks_width; x++) {
            floor_at(&floor, (Cell){HALL + x, y})->wall =
                x % (RACK_LENGTH + aisle) < RACK_LENGTH && y % (RACK_DEPTH + aisle) >= aisle;
        }
    }
    return floor;
}

Floor floor_cluttered(int32_t width, int32_t height, int32_t wall_percent, Dice *dice) {
    const Floor floor = floor_new(width, height);
    for (size_t i = 0; i < area_of(&floor); i++) {
        floor.squares[i].wall = dice_percent(dice, wall_percent);
    }
    return floor;
}

Floor floor_read_moving_ai(const char *path) {
    FILE *file = fopen(path, "r");
    char height[8];
    char width[8];
    if (!file || fscanf(file, "type %*s height %7s width %7s map", height, width) != 2) {
        fprintf(stderr, "%s is not a Moving AI map that can be read\n", path);
        exit(EXIT_FAILURE);
    }
    const Floor floor = floor_new((int32_t)strtol(width, NULL, 10), (int32_t)strtol(height, NULL, 10));
    char letter = 0;
    for (size_t i = 0; i < area_of(&floor) && fscanf(file, " %c", &letter) == 1; i++) {
        floor.squares[i].wall = !strchr(".GS", letter);
    }
    fclose(file);
    return floor;
}

bool floor_is_open(const Floor *floor, Cell cell) {
    if (cell.x < 0 || cell.y < 0 || cell.x >= floor->width || cell.y >= floor->height) {
        return false;
    }
    const Square *square = floor_at(floor, cell);
    return !square->wall && !square->unknown && !square->blocked;
}

Cell floor_random_open(const Floor *floor, Dice *dice) {
    Cell cell = {-1, -1};
    for (int32_t tries = 0; tries < 10000 && !floor_is_open(floor, cell); tries++) {
        cell.x = dice_roll(dice, 0, floor->width - 1);
        cell.y = dice_roll(dice, 0, floor->height - 1);
    }
    return cell;
}

static double step_cost(const Floor *floor, Cell from, Cell to, int32_t moves) {
    const bool diagonal = from.x != to.x && from.y != to.y;
    if ((diagonal && moves == 4) || !floor_is_open(floor, from) || !floor_is_open(floor, to) ||
        !floor_is_open(floor, (Cell){from.x, to.y}) || !floor_is_open(floor, (Cell){to.x, from.y})) {
        return NO_WAY;
    }
    return (diagonal ? M_SQRT2 : 1) * (floor_at(floor, from)->cost + floor_at(floor, to)->cost) / 2;
}

double floor_drive(const Floor *floor, const Cell *points, size_t count, int32_t moves) {
    double total = 0;
    for (size_t i = 1; i < count; i++) {
        const int32_t dx = points[i].x - points[i - 1].x;
        const int32_t dy = points[i].y - points[i - 1].y;
        const int32_t steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
        if (!steps || (dx && dy && abs(dx) != abs(dy))) {
            return NO_WAY;
        }
        Cell at = points[i - 1];
        for (int32_t step = 0; step < steps; step++) {
            const Cell next = {at.x + dx / steps, at.y + dy / steps};
            const double cost = step_cost(floor, at, next, moves);
            if (cost < 0) {
                return NO_WAY;
            }
            total += cost;
            at = next;
        }
    }
    return count && floor_is_open(floor, points[0]) ? total : NO_WAY;
}

static size_t index_of(const Floor *floor, Cell cell) {
    return (size_t)(floor_at(floor, cell) - floor->squares);
}

double floor_cheapest(const Floor *floor, Cell start, Cell goal, int32_t moves) {
    bool *settled = must_allocate(area_of(floor), sizeof *settled);
    Frontier frontier = {0};
    double cheapest = NO_WAY;
    if (floor_is_open(floor, start)) {
        frontier_add(&frontier, (Visit){0, index_of(floor, start)});
    }
    while (frontier.count && cheapest < 0) {
        const Visit visit = frontier_take(&frontier);
        const Cell cell = {(int32_t)visit.node % floor->width, (int32_t)visit.node / floor->width};
        if (settled[visit.node]) {
            continue;
        }
        settled[visit.node] = true;
        cheapest = cell.x == goal.x && cell.y == goal.y ? visit.cost : NO_WAY;
        for (int32_t around = 0; around < 9; around++) {
            const Cell next = {cell.x + around % 3 - 1, cell.y + around / 3 - 1};
            const double cost = step_cost(floor, cell, next, moves);
            if (cost >= 0 && !settled[index_of(floor, next)]) {
                frontier_add(&frontier, (Visit){visit.cost + cost, index_of(floor, next)});
            }
        }
    }
    free(settled);
    free(frontier.visits);
    return cheapest;
}
