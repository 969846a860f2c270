#include "tests/bench/bodies.h"

const Answer *open_with_body(Yard *yard, size_t number, Cell start, Cell goal, double radius) {
    const Frame *frame = site_map(yard->site)->grid->frame;
    Report report = report_open(vehicle_id(number), start, goal, HEADING_COUNT);
    report.position = frame_pin(frame, &report.position);
    report.goal = frame_pin(frame, &report.goal);
    report_set(&report, VEHICLE_RADIUS, radius);
    return yard_report(yard, report);
}

Rect pallet_at(Cell corner, double resolution) {
    return (Rect){corner.x, corner.y, corner.x + (int32_t)lround(1.2 / resolution) - 1,
                  corner.y + (int32_t)lround(0.8 / resolution) - 1};
}
