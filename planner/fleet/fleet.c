#include "planner/fleet/fleet.h"

#include "planner/fleet/session.h"
#include "planner/map/station.h"

#include <utlist.h>

void host_init(Host *host, size_t memory_bytes, size_t max_sessions, size_t max_kinds) {
    *host = (Host){
        .searches = {.jobs = &host->jobs,
                     .budget.limit_bytes = memory_bytes,
                     .kinds = {.budget.limit_bytes = SIZE_MAX, .whole = &host->searches.budget, .jobs = &host->jobs}},
        .max_sessions = max_sessions,
        .max_kinds = max_kinds};
}

void batch_hold(Batch *batch) {
    batch->pending++;
}

void batch_release(Host *host, Batch *batch) {
    if (--batch->pending == 0) {
        DL_APPEND(host->finished, batch);
    }
}

bool batch_extend(Batch *batch, size_t count) {
    Task *tasks = count ? realloc(batch->tasks, (batch->count + count) * sizeof(Task)) : NULL;
    for (size_t i = 0; tasks && i < count; i++) {
        batch->tasks = tasks;
        tasks[batch->count++] = (Task){.batch = batch};
    }
    return tasks || !count;
}

void batch_free(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        route_free(&batch->tasks[i].answer.route);
        layer_release(batch->tasks[i].answer.sketch);
        recording_release(batch->tasks[i].answer.recording);
    }
    free(batch->tasks);
}

bool fleet_report(Fleet *fleet, const Report *reports, size_t count, Batch *batch) {
    if (!batch_extend(batch, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        batch->tasks[i].report = &reports[i];
        Session *session = session_for(fleet, &batch->tasks[i]);
        if (session) {
            session_submit(session, &batch->tasks[i]);
        }
    }
    return true;
}

bool fleet_read_all(Fleet *fleet, Batch *batch) {
    static const Report READ = {.kind = REPORT_READ};
    if (!batch_extend(batch, fleet->open_count)) {
        return false;
    }
    size_t used = 0;
    for (Session *session = fleet->sessions; session && used < batch->count; session = session->hh.next) {
        if (session->open) {
            batch->tasks[used].report = &READ;
            session_submit(session, &batch->tasks[used++]);
        }
    }
    return true;
}

static bool seeks_station(const Trip *trip) {
    return trip->has_goal && trip->goal.form == PLACE_STATION;
}

static Status check_survey(const Fleet *fleet, Trip trip, const Frame *frame) {
    const bool fits =
        trip_carry(&trip, fleet->map->grid->frame, frame) && vehicle_check(&trip.vehicle, frame) != STATUS_TOO_WIDE;
    return fits ? STATUS_OK : STATUS_WOULD_LOSE;
}

Status fleet_check(const Fleet *fleet, const Grid *grid, bool carries, Fault *fault) {
    const Grid *old = fleet->map->grid;
    const bool moves = grid->frame != old->frame && !frames_align(grid->frame, old->frame);
    const bool loses_station =
        roster_count(grid->rosters[ROSTER_STATIONS]) < roster_count(old->rosters[ROSTER_STATIONS]);
    for (const Session *session = fleet->sessions; session && (moves || loses_station); session = session->hh.next) {
        const Trip *trip = &session->trip;
        Status status = STATUS_OK;
        if (session->open && moves) {
            status = carries ? check_survey(fleet, *trip, grid->frame) : STATUS_OTHER_FRAME;
        } else if (session->open && seeks_station(trip) && grid_station(old, &trip->station) &&
                   !grid_station(grid, &trip->station)) {
            status = STATUS_STATION_IN_USE;
        }
        if (status != STATUS_OK) {
            *fault = (Fault){.part = PART_SESSION, .name = session->route.session};
            return status;
        }
    }
    return STATUS_OK;
}

typedef struct {
    const Grid *before, *after;
    const UpdateOutline *outline;
    uint64_t last_open; /* the version, as block_history_last_open gives it */
} Difference;

static Concern concern_of(const Session *session, const Difference *difference) {
    const Grid *before = difference->before;
    const Grid *after = difference->after;
    const Trip *trip = &session->trip;
    if (before->frame != after->frame || before->traffic.enabled ||
        (before->rosters[ROSTER_STATIONS] != after->rosters[ROSTER_STATIONS] && seeks_station(trip) &&
         grid_station(before, &trip->station) != grid_station(after, &trip->station))) {
        return CONCERN_ALL;
    }
    /* A session with work in hand has no route to test yet. */
    if (session->due) {
        return difference->outline->rises.count || difference->outline->falls.count ? CONCERN_ALL : CONCERN_NONE;
    }
    const bool reopens = difference->last_open && difference->last_open >= session->planned_at_version;
    const bool has_same_walls = before->layers[GRID_LAYOUT] == after->layers[GRID_LAYOUT];
    const Atlas *atlas =
        !reopens && difference->outline->falls.count && has_same_walls ? kind_atlas(session->kind) : NULL;
    return way_concern(&session->route.way, difference->outline, reopens,
                       atlas && atlas->state == SEARCH_FOUND ? atlas : NULL);
}

/* Whether a client that hears only its own replies must be given the route, changed or not. */
static bool is_owed(const Session *session, const Difference *difference) {
    return session->unannounced ||
           (session->superseded &&
            way_concern(session->superseded, difference->outline, false, NULL) & CONCERN_OWN_COST);
}

/* Before the map changes, so that the store has both in one commit. */
static void carry_trips(Fleet *fleet, const Frame *frame) {
    for (Session *session = fleet->sessions; session; session = session->hh.next) {
        if (session->open && trip_carry(&session->trip, fleet->map->grid->frame, frame) &&
            fleet->listener.trip_changed) {
            fleet->listener.trip_changed(fleet->listener.context, &session->route.session, &session->trip, false);
        }
    }
}

/* Testing a route takes less time than fetching it. */
static void prefetch_way(const Session *session) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; session && at < offsetof(Session, route.way.line_next) + CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch((const char *)session + at);
    }
}

bool fleet_mark(Fleet *fleet, const GridUpdate *update, Batch *batch) {
    UpdateOutline outline;
    update_outline(update, &outline);
    const Difference difference = {fleet->map->grid, update->grid, &outline,
                                   block_history_last_open(&fleet->map->history, fleet->map->grid, update)};
    Session *marked = NULL;
    Session **end = &marked;
    size_t count = 0;
    for (Session *session = fleet->sessions; session && !update->grid->traffic.enabled; session = session->hh.next) {
        prefetch_way(session->hh.next);
        const Concern concern = session->open ? concern_of(session, &difference) : CONCERN_NONE;
        const bool owed = session->open && is_owed(session, &difference);
        if (concern != CONCERN_NONE || owed) {
            session->marked = concern;
            session->unannounced = owed;
            *end = session;
            end = &session->next_marked;
            count++;
        }
    }
    const bool whole = kinds_prepare(&fleet->kinds, update) && batch_extend(batch, count);
    kinds_conclude(&fleet->kinds, whole);
    for (size_t i = 0; whole && i < count; i++, marked = marked->next_marked) {
        batch->tasks[i].session = marked;
        batch->tasks[i].concern = marked->marked;
    }
    if (whole && (releases_end(difference.before, difference.after) ||
                  difference.before->traffic.enabled != difference.after->traffic.enabled)) {
        for (Session *session = fleet->sessions; session; session = session->hh.next) {
            session_forget_way(session, difference.after->traffic.enabled);
        }
    }
    if (whole && difference.before->frame != difference.after->frame &&
        !frames_align(difference.before->frame, difference.after->frame)) {
        carry_trips(fleet, difference.after->frame);
    }
    return whole;
}

void fleet_wake(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        session_submit(batch->tasks[i].session, &batch->tasks[i]);
    }
}

bool fleet_bodies(const Fleet *fleet, const Id *source, Body **bodies, size_t *count) {
    const Session *named = *source->text ? session_find(fleet, source) : NULL;
    const Frame *frame = fleet->map->grid->frame;
    if (!named || !named->open) {
        return true;
    }
    *bodies = malloc(fleet->open_count * sizeof(Body));
    for (const Session *session = fleet->sessions; *bodies && session; session = session->hh.next) {
        const Trip *trip = &session->trip;
        if (session->open) {
            (*bodies)[(*count)++] =
                (Body){trip_point(trip, frame, &trip->position),
                       trip->vehicle.numbers[VEHICLE_RADIUS] / frame_cell_size(frame), trip->position.floor};
        }
    }
    return *bodies != NULL;
}

Status fleet_copy(Fleet *copy, const Fleet *fleet) {
    Status status = STATUS_OK;
    for (const Session *session = fleet->sessions; session && status == STATUS_OK; session = session->hh.next) {
        status = session->open ? session_copy(copy, session) : STATUS_OK;
    }
    return status;
}

uint64_t fleet_top_revision(const Fleet *fleet) {
    uint64_t top = fleet->revision_floor;
    for (const Session *session = fleet->sessions; session; session = session->hh.next) {
        top = session->route.revision > top ? session->route.revision : top;
    }
    return top;
}

void fleet_free(Fleet *fleet) {
    while (fleet->sessions) {
        session_remove(fleet->sessions);
    }
    kinds_drop_spare(&fleet->kinds);
}
