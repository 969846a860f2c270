/* A new goal needs a first plan, which can take seconds on a large map. That plan is made ahead, before its report
 * takes effect, so that no change of the map has to wait for it; meanwhile the old route is kept up to date as usual.
 * The report then takes effect like any other, and its plan catches up with what happened to the map in between. */
#include "planner/fleet/session.h"

#include "planner/fleet/lane_way.h"
#include "planner/fleet/news.h"

#include <string.h>
#include <utlist.h>

/* After each read that asks for it. */
enum { RECORDED_REPLANS = 100 };

static void progress(Session *session);

Session *session_find(const Fleet *fleet, const Id *id) {
    Session *session = NULL;
    HASH_FIND_STR(fleet->sessions, id->text, session);
    return session;
}

Status session_add(Fleet *fleet, const Id *id, Session **added) {
    Host *host = fleet->host;
    Session *session = calloc(1, sizeof *session);
    if (!session || !search_pool_reserve(&host->searches, sizeof *session)) {
        free(session);
        return STATUS_NO_MEMORY;
    }
    session->reserved_bytes = sizeof *session;
    session->fleet = fleet;
    session->route.session = *id;
    session->route.revision = fleet->revision_floor;
    HASH_ADD_STR(fleet->sessions, route.session.text, session);
    if (!session->hh.tbl) {
        search_pool_adjust(&host->searches, sizeof *session, 0);
        free(session);
        return STATUS_NO_MEMORY;
    }
    host->session_count++;
    *added = session;
    return STATUS_OK;
}

Session *session_for(Fleet *fleet, Task *task) {
    const Report *report = task->report;
    Session *session = session_find(fleet, &report->session);
    if (!session && report_opens(report)) {
        const bool has_room = fleet->host->session_count < fleet->host->max_sessions;
        task->answer.status = has_room ? session_add(fleet, &report->session, &session) : STATUS_TOO_MANY_SESSIONS;
    } else if (!session || (report->kind == REPORT_READ && !session->open)) {
        task->answer.status = STATUS_NO_SESSION;
    }
    return task->answer.status == STATUS_OK ? session : NULL;
}

/* Without memory the route is announced instead, which is never wrong. */
static void supersede(Session *session, const Way *way) {
    session->superseded = malloc(sizeof(Way));
    session->unannounced |= !session->superseded;
    if (session->superseded) {
        *session->superseded = way_copy(way);
    }
}

Status session_copy(Fleet *fleet, const Session *model) {
    const Profile *profile = &kind_terrain(model->kind)->profile;
    Session *twin = NULL;
    Status status = session_add(fleet, &model->route.session, &twin);
    if (status == STATUS_OK) {
        status = kinds_acquire(&fleet->kinds, fleet->map->grid, profile, SIZE_MAX, &twin->kind);
    }
    if (status == STATUS_OK) {
        twin->open = true;
        trip_assign(&twin->trip, &model->trip);
        twin->route = route_copy(&model->route);
        twin->smooths = model->smooths || model->fleet->smooths;
        twin->unannounced = model->unannounced;
        fleet->open_count++;
        if (model->superseded) {
            supersede(twin, model->superseded);
        }
        if (model->due) {
            way_free(&twin->route.way);
        }
    }
    return status;
}

static void forget_superseded(Session *session) {
    if (session->superseded) {
        way_free(session->superseded);
        free(session->superseded);
        session->superseded = NULL;
    }
}

void session_remove(Session *session) {
    Fleet *fleet = session->fleet;
    if (session->route.revision > fleet->revision_floor) {
        fleet->revision_floor = session->route.revision;
    }
    HASH_DEL(fleet->sessions, session);
    fleet->host->session_count--;
    pilot_drop(&session->pilot);
    search_pool_adjust(&fleet->host->searches, session->reserved_bytes, 0);
    forget_superseded(session);
    recording_release(session->recording);
    kind_release(session->kind);
    route_free(&session->route);
    trip_free(&session->trip);
    free(session);
}

static bool is_closed(const Session *session) {
    return atomic_load_explicit(&session->fleet->closed, memory_order_relaxed);
}

static void end_task(Task **queue, Status status) {
    Task *task = *queue;
    DL_DELETE(*queue, task);
    task->answer.status = status;
    pilot_drop(&task->pilot);
    terrain_release(task->terrain);
    atlas_release(task->atlas);
    task->atlas = NULL;
    kind_release(task->kind);
    task->terrain = NULL;
    task->kind = NULL;
    batch_release(task->session->fleet->host, task->batch);
}

static void pin_map(Task *task) {
    const Map *map = task->session->fleet->map;
    terrain_release(task->terrain);
    task->terrain = terrain_retain(kind_terrain(task->kind));
    atlas_release(task->atlas);
    task->atlas = atlas_retain(kind_atlas(task->kind));
    task->log_end = map->log.end;
    task->answer.route.map_version = map->version;
}

static bool wants_line(const Task *task) {
    return task->session->smooths || task->session->fleet->smooths;
}

static bool wants_sketch(const Task *task) {
    return id_equal(&task->batch->wishes->sketch, &task->answer.route.session) &&
           !fleet_is_directed(task->session->fleet);
}

/* Once nobody watches, the latest recording goes too. */
static Recording *begin_recording(Task *task) {
    Session *session = task->session;
    recording_release(task->answer.recording);
    task->answer.recording = NULL;
    if (session->replans_to_record) {
        session->replans_to_record--;
        task->answer.recording = recording_new(task->terrain->grid, grid_budget(task->terrain->grid));
    }
    if (!task->answer.recording) {
        recording_release(session->recording);
        session->recording = NULL;
    }
    return task->answer.recording;
}

static bool order_replan(Task *task, Pilot **pilot, bool plans, ReplanDone *done) {
    Fleet *fleet = task->session->fleet;
    if (plans) {
        kind_count_search(task->kind, pilot == &task->pilot);
    }
    const ReplanOrder order = {
        .replan = {task->terrain, task->log_end, &task->answer.route, task->concern, plans, wants_line(task),
                   wants_sketch(task) ? &task->answer.sketch : NULL, fleet->host->tracer, NULL, task->atlas,
                   plans ? begin_recording(task) : NULL},
        .log = &fleet->map->log,
        .cancelled = &fleet->closed,
        .done = done,
        .context = task,
    };
    return search_pool_replan(&fleet->host->searches, pilot, &order);
}

static void take_plan(Task *task, Way way, RouteStats stats) {
    Route *route = &task->answer.route;
    way_free(&route->way);
    route->way = way;
    route->stats.expanded += stats.expanded;
    route->stats.time_ns += stats.time_ns;
    route->stats.method = stats.method ? stats.method : route->stats.method;
    recording_conclude(task->answer.recording, route, stats, &task->session->recording);
}

static void tell(const Session *session, RouteNews news) {
    const FleetListener *listener = &session->fleet->listener;
    if (listener->route_published) {
        listener->route_published(listener->context, &session->route, news);
    }
}

static void store_trip(const Session *session, bool routine) {
    const FleetListener *listener = &session->fleet->listener;
    if (listener->trip_changed) {
        listener->trip_changed(listener->context, &session->route.session, session->open ? &session->trip : NULL,
                               routine);
    }
}

static void reserve_for_route(Session *session, size_t route_bytes) {
    const size_t bytes = sizeof *session + route_bytes;
    if (bytes != session->reserved_bytes) {
        search_pool_adjust(&session->fleet->host->searches, session->reserved_bytes, bytes);
        session->reserved_bytes = bytes;
    }
}

static void hold_route(Session *session, const Route *route) {
    reserve_for_route(session, way_bytes(&route->way));
    route_free(&session->route);
    session->route = route_copy(route);
}

/* Notes whether a client that reads only its own replies now holds the route. */
static void note_audience(Session *session, const Task *task, bool changed) {
    if (!task->batch->unheard) {
        session->unannounced &= task->report != NULL;
        if (task->report || task->answer.news) {
            forget_superseded(session);
        }
    } else if (changed && !session->superseded && way_is_found(&session->route.way)) {
        supersede(session, &session->route.way);
    }
}

/* How a vehicle faces can bar a turn, so that must outlast a restart. A later report will note its own. */
static void note_arrival(Session *session, const Task *task) {
    const Route *route = &task->answer.route;
    const Frame *frame = route->way.frame;
    const uint32_t came_by = route->way.footing.came_by + 1;
    if (task->report && frame->graph && frame == session->fleet->map->grid->frame && session->open &&
        came_by != session->trip.came_by && place_equal(&route->trip.position, &session->trip.position)) {
        session->trip.came_by = came_by;
        store_trip(session, true);
    }
}

/* Makes the first due task's route the session's, and answers with it. */
static void publish(Session *session) {
    Task *task = session->due;
    Route *route = &task->answer.route;
    const bool changed = task->answer.created || task_route_differs(task, &session->route);
    route->revision = session->route.revision + changed;
    route->stats.memory_bytes = pilot_bytes(session->pilot);
    task->answer.news = changed || (!task->report && session->unannounced);
    session->changed_at_version = changed ? route->map_version : session->changed_at_version;
    note_audience(session, task, changed);
    note_arrival(session, task);
    hold_route(session, route);
    if (changed || task->report) {
        tell(session, changed ? ROUTE_CHANGED : ROUTE_DRIVEN);
    }
    end_task(&session->due, STATUS_OK);
}

static void replanned(void *context, Way way, RouteStats stats) {
    Task *task = context;
    Session *session = task->session;
    /* A detour that costs nothing more is the cheapest for the same reasons as the way before it. */
    const Way *old = &session->route.way;
    if (task->concern == CONCERN_OWN_COST &&
        !(way.path && old->path && way_total(&way) == way_total(old) && !way.contested && !old->contested)) {
        session->planned_at_version = task->answer.route.map_version;
    }
    take_plan(task, way, stats);
    session->replanning = false;
    if (!is_closed(session)) {
        publish(session);
    }
    progress(session);
}

/* Gives a report's task the old way from its new position, where it can be driven on. */
static void carry_way_over(Session *session, Task *task) {
    Route *old = &session->route;
    Route *route = &task->answer.route;
    const Vehicle *vehicle = &route->trip.vehicle;
    const bool same_goal = !task->answer.created && old->way.frame && trip_same_goal(&old->trip, &route->trip);
    const bool alike = vehicle_drives_alike(&old->trip.vehicle, vehicle);
    const WayStatus status = old->way.status;
    if (!same_goal || !alike) {
        pilot_drop(&session->pilot);
    }
    old->way.moves = (uint8_t)vehicle_moves(vehicle);
    const bool on_graph = terrain_frame(task->terrain)->graph != NULL;
    if (same_goal && (on_graph ? lane_way_advance : way_advance)(&old->way, &route->trip, task->terrain)) {
        route->way = way_copy(&old->way);
    } else {
        route->way = way_begin(&route->trip, task->terrain);
        if (same_goal && alike && old->way.line) {
            refcount_retain(&old->way.line->refs);
            route->way.line = old->way.line;
            route->way.line_next = old->way.line_next;
        }
    }
    old->way.status = status;
    /* With a cost for turning, the best way on depends on where the vehicle faces. */
    const bool rivals = route->way.path ? route->way.contested || vehicle->numbers[VEHICLE_TURN_COST] > 0
                                        : on_graph && route->way.contested;
    task->concern = !alike ? CONCERN_ALL : rivals ? CONCERN_RIVAL : CONCERN_NONE;
}

static void plan(Session *session, Task *task) {
    Route *route = &task->answer.route;
    if (task->planned_ahead) {
        pilot_move(&session->pilot, &task->pilot);
    } else if (task->report) {
        carry_way_over(session, task);
    } else if (session->route.way.frame == terrain_frame(task->terrain)) {
        route->way = way_copy(&session->route.way);
    } else {
        pilot_drop(&session->pilot);
        route->way = way_begin(&route->trip, task->terrain);
    }
    if (task->report && task->report->kind == REPORT_RESTORE) {
        lane_way_recall(&route->way, &route->trip);
    }
    const bool is_afresh = task->planned_ahead || (task->report && !trip_same_goal(&route->trip, &session->route.trip));
    if (is_afresh && lane_way_inherit(&route->way, &session->route.way, &route->trip, task->terrain)) {
        task->concern = CONCERN_ALL;
    }
    const bool plans = route->trip.has_goal && (task->concern != CONCERN_NONE || route->way.status == WAY_UNPLANNED);
    if ((plans && task->concern != CONCERN_OWN_COST) || task->planned_ahead) {
        session->planned_at_version = route->map_version;
    }
    if (plans ||
        (route->way.path && wants_line(task) && (!route->way.line || (task->report && !task->planned_ahead)))) {
        session->replanning = order_replan(task, &session->pilot, plans, replanned);
        if (session->replanning) {
            return;
        }
        way_clear(&route->way, WAY_UNPLANNED);
    }
    publish(session);
}

static void looked(void *context, Way way, RouteStats stats) {
    (void)stats;
    Task *task = context;
    Session *session = task->session;
    Route *route = &task->answer.route;
    if (way.line && !route->way.line) {
        way_free(&route->way);
        route->way = way_copy(&way);
        hold_route(session, route);
    }
    way_free(&way);
    session->replanning = false;
    end_task(&session->due, STATUS_OK);
    progress(session);
}

/* Answers with the route as it stands, once it has whatever the reader wishes to see. */
static void look(Session *session, Task *task) {
    Route *route = &task->answer.route;
    const uint64_t version = route->map_version;
    route_free(route);
    *route = route_copy(&session->route);
    route->map_version = version;
    task->answer.news = session->changed_at_version >= task->batch->wishes->since;
    if (task->batch->wishes->records) {
        session->replans_to_record = RECORDED_REPLANS;
        task->answer.recording = recording_retain(session->recording);
    }
    if ((wants_line(task) && route->way.path && !route->way.line) || wants_sketch(task)) {
        session->replanning = order_replan(task, &session->pilot, false, looked);
    }
    if (!session->replanning) {
        end_task(&session->due, route->way.frame ? STATUS_OK : STATUS_NO_MEMORY);
    }
}

static void begin_due(Session *session) {
    Task *task = session->due;
    const ReportKind kind = task->report ? task->report->kind : REPORT_UPDATE;
    if (is_closed(session)) {
        end_task(&session->due, STATUS_CLOSED);
    } else if (kind == REPORT_CLOSE) {
        tell(session, ROUTE_REMOVED);
        pilot_drop(&session->pilot);
        end_task(&session->due, STATUS_OK);
    } else if (kind == REPORT_READ || task->answer.ignored) {
        look(session, task);
    } else {
        plan(session, task);
    }
}

static void make_due(Session *session, Task *task) {
    kind_release(task->kind);
    task->kind = kind_retain(session->kind);
    pin_map(task);
    trip_assign(&task->answer.route.trip, &session->trip);
    DL_APPEND(session->due, task);
}

/* Returns whether the report is a routine one. */
static bool take_trip(Session *session, const Task *task) {
    const Report *report = task->report;
    const Trip *trip = &task->answer.route.trip;
    const bool stays_open = report->kind != REPORT_CLOSE;
    const bool routine = report->kind == REPORT_UPDATE && trip_same_goal(trip, &session->trip) &&
                         vehicle_equal(&trip->vehicle, &session->trip.vehicle) &&
                         memcmp(trip->flags, session->trip.flags, sizeof trip->flags) == 0 && !report->is_stopped;
    session->fleet->open_count += (size_t)stays_open - (size_t)session->open;
    session->open = stays_open;
    session->unannounced |= report->kind == REPORT_RESTORE;
    trip_assign(&session->trip, trip);
    kind_release(session->kind);
    session->kind = kind_retain(task->kind);
    return routine;
}

/* The first held task takes effect. */
static void take_effect(Session *session) {
    Task *task = session->held;
    DL_DELETE(session->held, task);
    if (!task->answer.ignored) {
        task->answer.created = !session->open;
        const bool routine = take_trip(session, task);
        if (task->report->kind != REPORT_RESTORE) {
            store_trip(session, routine);
        }
    }
    make_due(session, task);
}

void session_commit(Session *session, const Task *task) {
    session->owes_store |= !take_trip(session, task);
    if (!session->open) {
        store_trip(session, false);
        tell(session, ROUTE_REMOVED);
    }
}

void session_direct(Session *session, const SessionNews *news) {
    Route *route = &session->route;
    reserve_for_route(session, way_bytes(news->way) + news->release->holding.itinerary->count * sizeof(Milestone));
    trip_set_release(&session->trip, news->release);
    trip_assign(&route->trip, &session->trip);
    way_free(&route->way);
    route->way = way_copy(news->way);
    route->stats = news->stats;
    route->map_version = session->fleet->map->version;
    route->revision += news->is_changed;
    session->changed_at_version = news->is_changed ? route->map_version : session->changed_at_version;
    if (news->is_vital || news->has_reported || session->owes_store) {
        store_trip(session, !news->is_vital && !session->owes_store);
    }
    session->owes_store = false;
    if (news->is_changed || news->has_reported) {
        tell(session, news->is_changed ? ROUTE_CHANGED : ROUTE_DRIVEN);
    }
}

void session_forget_way(Session *session, bool stays_directed) {
    pilot_drop(&session->pilot);
    forget_superseded(session);
    way_free(&session->route.way);
    trip_set_release(&session->route.trip, NULL);
    if (session->trip.release) {
        trip_set_release(&session->trip, NULL);
        session->trip.flags[FLAG_UNCONFIRMED] &= stays_directed;
        store_trip(session, false);
    }
}

static void planned_ahead(void *context, Way way, RouteStats stats) {
    Task *task = context;
    Session *session = task->session;
    const Map *map = session->fleet->map;
    take_plan(task, way, stats);
    session->planning_ahead = false;
    if (is_closed(session)) {
        end_task(&session->held, STATUS_CLOSED);
    } else if (way.status == WAY_UNPLANNED) {
        end_task(&session->held, STATUS_NO_MEMORY);
    } else if (way.frame != map->grid->frame ||
               map->grid->rosters[ROSTER_STATIONS] != task->terrain->grid->rosters[ROSTER_STATIONS]) {
        /* Its places may mean others now, so it is admitted again. */
        way_free(&task->answer.route.way);
        pilot_drop(&task->pilot);
    } else {
        task->planned_ahead = true;
        task->concern = task->answer.route.map_version == map->version ? CONCERN_NONE : CONCERN_ALL;
        take_effect(session);
    }
    progress(session);
}

static Status check_report(const Session *session, Task *task) {
    Fleet *fleet = session->fleet;
    const Report *report = task->report;
    Trip *trip = &task->answer.route.trip;
    if (is_closed(session)) {
        return STATUS_CLOSED;
    }
    if (!session->open && !report_opens(report)) {
        return STATUS_NO_SESSION;
    }
    static const Trip NO_TRIP;
    trip_assign(trip, session->open ? &session->trip : &NO_TRIP);
    const Status status =
        trip_apply(trip, report, fleet->map->grid, task->batch->wishes->cells_meant, &task->answer.at_goal);
    if (status != STATUS_OK) {
        return status;
    }
    kind_release(task->kind);
    task->kind = report_opens(report) || report->vehicle_keys ? NULL : kind_retain(session->kind);
    if (task->kind) {
        return STATUS_OK;
    }
    const Profile profile = vehicle_profile(&trip->vehicle);
    const size_t most = report->kind == REPORT_RESTORE ? SIZE_MAX : fleet->host->max_kinds;
    return kinds_acquire(&fleet->kinds, fleet->map->grid, &profile, most, &task->kind);
}

Status session_admit(const Session *session, Task *task) {
    const Report *report = task->report;
    const Status status = check_report(session, task);
    task->answer.ignored = status == STATUS_OK && report->kind == REPORT_UPDATE && report->has_seq &&
                           session->trip.has_seq && report->seq <= session->trip.seq;
    return status;
}

static void admit_held(Session *session) {
    Task *task = session->held;
    const Report *report = task->report;
    const Status status = session_admit(session, task);
    if (status != STATUS_OK) {
        end_task(&session->held, status);
        return;
    }
    Route *route = &task->answer.route;
    const bool new_goal = report->kind != REPORT_RESTORE && route->trip.has_goal &&
                          (!session->open || !trip_same_goal(&route->trip, &session->trip));
    if (task->answer.ignored || !new_goal) {
        take_effect(session);
        return;
    }
    pin_map(task);
    session->planning_ahead = order_replan(task, &task->pilot, true, planned_ahead);
    if (!session->planning_ahead) {
        end_task(&session->held, STATUS_NO_MEMORY);
    }
}

static void progress(Session *session) {
    for (;;) {
        if (session->due && !session->replanning) {
            begin_due(session);
        } else if (session->held && !session->planning_ahead) {
            admit_held(session);
        } else {
            break;
        }
    }
    if (!session->open && !session->due && !session->held) {
        session_remove(session);
    }
}

void session_submit(Session *session, Task *task) {
    task->session = session;
    task->answer.route.session = session->route.session;
    session->smooths |= task->batch->wishes->smooth;
    batch_hold(task->batch);
    if (task->report && task->report->kind != REPORT_READ) {
        DL_APPEND(session->held, task);
    } else {
        make_due(session, task);
    }
    progress(session);
}
