/* The map as the simulator knows it: from its export, so that every format which the daemon takes is one here. */
#pragma once

#include "scripts/simulator/channel.h"
#include "scripts/simulator/location.h"
#include "scripts/simulator/members.h"

/* How near a pose must be to count as on its place, in metres: the API's default. */
#define CHART_TOLERANCE 0.25

typedef enum { CHART_CELLS, CHART_POSES, CHART_NODES } ChartForm;

typedef struct {
    ChartForm form; /* in which vehicles speak of places */
    json_t *summary, *export, *traffic;
    size_t floor_count;
    double cell_size;
    uint32_t stride; /* the cells from one point of the lattice to the next */
    Locations nodes;
    json_t *node_numbers, *lanes;
} Chart;

/* Uploads a map, and switches its traffic on with the site held. Takes over `traffic`, the settings that differ from
 * the map's own. Free the chart even if this fails. */
bool chart_open(Chart *chart, Channel *channel, Text upload, json_t *traffic);
void chart_free(Chart *chart);

Location chart_read(const Chart *chart, const json_t *place);
void chart_read_all(const Chart *chart, const json_t *places, Locations *locations);
json_t *chart_write(const Chart *chart, Location location);

/* The centre of a cell. */
Location chart_locate(const Chart *chart, uint32_t floor, double column, double row);

/* These borrow from the export: a grid's floor, a node, and the edges from one node to another, or NULL. */
const json_t *chart_floor(const Chart *chart, uint32_t floor);
const json_t *chart_node(const Chart *chart, uint32_t node);
const json_t *chart_edges(const Chart *chart, uint32_t from, uint32_t to);

static inline double chart_tolerance(const Chart *chart) {
    return chart->form == CHART_CELLS ? 0 : CHART_TOLERANCE;
}
