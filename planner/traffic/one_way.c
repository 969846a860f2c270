#include "planner/traffic/one_way.h"

#include "planner/traffic/lattice.h"

enum { HEADING_ALONG_ROW = 0, HEADING_ALONG_COLUMN = 2 };

typedef struct {
    const View *view;
    uint32_t heading, line;
    int8_t *before; /* at each gap between two spots: the direction of the last run there, or 0 */
    bool *is_against;
} Scan;

static uint32_t link_at(const Scan *scan, uint32_t gap) {
    const bool is_row = scan->heading == HEADING_ALONG_ROW;
    return lattice_link(lattice_node(scan->view->network, is_row ? gap : scan->line, is_row ? scan->line : gap),
                        scan->heading);
}

static bool is_open(const Scan *scan, uint32_t gap) {
    const View *view = scan->view;
    const uint32_t link = link_at(scan, gap);
    const uint32_t reverse = view->network->reverses[link];
    return reverse != STOP_NONE && cost_min(view->tolls[link], view->tolls[reverse]) < COST_INFINITE;
}

/* A run that the map makes one-way keeps its direction. */
static void direct_run(const Scan *scan, uint32_t first, uint32_t end) {
    const View *view = scan->view;
    int64_t votes = 0;
    for (uint32_t gap = first; gap < end; gap++) {
        const uint32_t link = link_at(scan, gap);
        const int64_t forced =
            (view->tolls[link] < COST_INFINITE) - (view->tolls[view->network->reverses[link]] < COST_INFINITE);
        votes += forced * (end - first) - scan->before[gap];
    }
    for (uint32_t gap = first; gap < end; gap++) {
        const uint32_t link = link_at(scan, gap);
        scan->before[gap] = votes < 0 ? -1 : 1;
        scan->is_against[votes < 0 ? link : view->network->reverses[link]] = true;
    }
}

static bool direct_lines(Scan scan, uint32_t lines, uint32_t length) {
    scan.before = calloc(length, sizeof *scan.before);
    for (; scan.before && scan.line < lines; scan.line++) {
        for (uint32_t first = 0, end = 0; first < length; first = ++end) {
            while (is_open(&scan, end)) {
                end++;
            }
            direct_run(&scan, first, end);
        }
    }
    free(scan.before);
    return scan.line == lines;
}

bool one_way_suggest(const View *view, bool *is_against) {
    const Network *network = view->network;
    memset(is_against, 0, network->link_count * sizeof *is_against);
    return network->frame->graph ||
           (direct_lines((Scan){view, HEADING_ALONG_ROW, 0, NULL, is_against}, network->rows, network->columns) &&
            direct_lines((Scan){view, HEADING_ALONG_COLUMN, 0, NULL, is_against}, network->columns, network->rows));
}
