#include "tests/unit/round_trip.h"

#include "tests/unit/suites.h"

void desk_assert_export_loads(Desk *desk) {
    Desk copy;
    desk_open(&copy);
    copy.now_ms = desk->now_ms;
    const char *exported = desk_call(desk, "GET /v1/maps/m/export", "")->body.data;
    const Reply *reply = desk_call(&copy, "PUT /v1/maps/m", exported);
    REQUIRE(reply->status == 201, "%s", reply->body.data);
    reply = desk_call(&copy, "GET /v1/maps/m/export", "");
    REQUIRE(strcmp(reply->body.data, exported) == 0, "%.1500s became %.1500s", exported, reply->body.data);
    REQUIRE(frames_equal(site_map(desk->site)->grid->frame, site_map(copy.site)->grid->frame), "the frames differ");
    desk_close(&copy);
}
