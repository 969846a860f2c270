/* A new goal needs a first plan, which can take seconds on a large map. That plan is made ahead, before its report
 * takes effect, so that no change of the map has to wait for it; meanwhile the old route is kept up to date as usual.
 * The report then takes effect like any other, and its plan catches up with what happened to the map in between. */
#include "planner/fleet/session.h"

#include <string.h>
#include <utlist.h>

static void progress(Session *session);

Session *session_find(const Fleet *fleet, const Id *id) {
    Session *session = NULL;
    HASH_FIND_STR(fleet->sessions, id->text, session);
    return session;
}

Status session_add(Fleet *fleet, const Id *id, Session **added) {
    Host *host = fleet->host;
    if (host->session_count >= host->max_sessions) {
        return STATUS_TOO_MANY_SESSIONS;
    }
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

void session_remove(Session *session) {
    Fleet *fleet = session->fleet;
    if (session->route.revision > fleet->revision_floor) {
        fleet->revision_floor = session->route.revision;
    }
    HASH_DEL(fleet->sessions, session);
    fleet->host->session_count--;
    pilot_drop(&session->pilot);
    search_pool_adjust(&fleet->host->searches, session->reserved_bytes, 0);
    route_free(&session->route);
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
    grid_release(task->grid);
    task->grid = NULL;
    batch_release(task->session->fleet->host, task->batch);
}

static void pin_map(Task *task) {
    const Map *map = task->session->fleet->map;
    grid_release(task->grid);
    task->grid = grid_retain(map->grid);
    task->log_end = map->log.end;
    task->answer.route.map_version = map->version;
}

static bool order_replan(Task *task, Pilot **pilot, ReplanDone *done) {
    Fleet *fleet = task->session->fleet;
    const ReplanOrder order = {
        .replan = {task->grid, task->log_end, &task->answer.route, task->concern, fleet->host->tracer},
        .log = &fleet->map->log,
        .cancelled = &fleet->closed,
        .done = done,
        .context = task,
    };
    return search_pool_replan(&fleet->host->searches, pilot, &order);
}

static void take_plan(Task *task, Way way, RouteStats stats) {
    Route *route = &task->answer.route;
    way_clear(&route->way, WAY_UNPLANNED);
    route->way = way;
    route->stats.expanded += stats.expanded;
    route->stats.time_ns += stats.time_ns;
}

static void tell(const Session *session, RouteNews news) {
    const FleetListener *listener = &session->fleet->listener;
    if (listener->route_published) {
        listener->route_published(listener->context, &session->route, news);
    }
}

/* Makes the first due task's route the session's, and answers with it. */
static void publish(Session *session) {
    Task *task = session->due;
    Route *route = &task->answer.route;
    const Route *old = &session->route;
    const bool changed = task->answer.created || !trip_same_goal(&route->trip, &old->trip) ||
                         route->way.status != old->way.status || route->way.path != old->way.path ||
                         route->way.cost != old->way.cost;
    route->revision = old->revision + changed;
    route->stats.memory_bytes = pilot_bytes(session->pilot);
    task->answer.news = changed || (!task->report && session->unannounced);
    session->unannounced &= task->report != NULL;
    session->changed_at_version = changed ? route->map_version : session->changed_at_version;
    if (changed) {
        const size_t bytes = sizeof *session + path_bytes(route->way.path);
        search_pool_adjust(&session->fleet->host->searches, session->reserved_bytes, bytes);
        session->reserved_bytes = bytes;
    }
    if (changed || task->report) {
        route_free(&session->route);
        session->route = route_copy(route);
        tell(session, changed ? ROUTE_CHANGED : ROUTE_DRIVEN);
    }
    end_task(&session->due, STATUS_OK);
}

static void replanned(void *context, Way way, RouteStats stats) {
    Task *task = context;
    Session *session = task->session;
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
    const bool same_goal = !task->answer.created && trip_same_goal(&old->trip, &route->trip);
    const bool same_vehicle = vehicle_equal(old->trip.vehicle, route->trip.vehicle);
    if (!same_goal || !same_vehicle) {
        pilot_drop(&session->pilot);
    }
    if (same_goal && way_advance(&old->way, old->trip.position, route->trip.position, task->grid)) {
        old->trip.position = route->trip.position;
        route->way = way_copy(&old->way);
    }
    task->concern = same_vehicle ? CONCERN_NONE : CONCERN_ALL;
}

static void plan(Session *session, Task *task) {
    Route *route = &task->answer.route;
    if (task->planned_ahead) {
        pilot_move(&session->pilot, &task->pilot);
    } else if (task->report) {
        carry_way_over(session, task);
    } else {
        route->way = way_copy(&session->route.way);
    }
    if (!way_settle(&route->way, &route->trip, task->grid) &&
        (task->concern != CONCERN_NONE || route->way.status == WAY_UNPLANNED)) {
        session->replanning = order_replan(task, &session->pilot, replanned);
        if (session->replanning) {
            return;
        }
        way_clear(&route->way, WAY_UNPLANNED);
    }
    publish(session);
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
        const uint64_t version = task->answer.route.map_version;
        task->answer.route = route_copy(&session->route);
        task->answer.route.map_version = version;
        task->answer.news = session->changed_at_version >= task->batch->since;
        end_task(&session->due, STATUS_OK);
    } else {
        plan(session, task);
    }
}

static void make_due(Session *session, Task *task) {
    pin_map(task);
    task->answer.route.trip = session->trip;
    DL_APPEND(session->due, task);
}

/* The first held task takes effect. */
static void take_effect(Session *session) {
    Fleet *fleet = session->fleet;
    Task *task = session->held;
    DL_DELETE(session->held, task);
    if (!task->answer.ignored) {
        const Trip *trip = task->report->kind == REPORT_CLOSE ? NULL : &task->answer.route.trip;
        const bool routine = trip && task->report->kind == REPORT_UPDATE && trip_same_goal(trip, &session->trip) &&
                             vehicle_equal(trip->vehicle, session->trip.vehicle);
        task->answer.created = !session->open;
        fleet->open_count += (size_t)(trip != NULL) - (size_t)session->open;
        session->open = trip != NULL;
        session->trip = task->answer.route.trip;
        if (task->report->kind == REPORT_RESTORE) {
            session->unannounced = true;
        } else if (fleet->listener.trip_changed) {
            fleet->listener.trip_changed(fleet->listener.context, &session->route.session, trip, routine);
        }
    }
    make_due(session, task);
}

static void planned_ahead(void *context, Way way, RouteStats stats) {
    Task *task = context;
    Session *session = task->session;
    take_plan(task, way, stats);
    session->planning_ahead = false;
    if (is_closed(session)) {
        end_task(&session->held, STATUS_CLOSED);
    } else if (way.status == WAY_UNPLANNED) {
        end_task(&session->held, STATUS_NO_MEMORY);
    } else {
        task->planned_ahead = true;
        task->concern = task->answer.route.map_version == session->fleet->map->version ? CONCERN_NONE : CONCERN_ALL;
        take_effect(session);
    }
    progress(session);
}

static Trip trip_after(const Session *session, const Report *report) {
    Trip trip = session->open ? session->trip : (Trip){0};
    if (report_opens(report)) {
        trip.vehicle = VEHICLE_DEFAULTS;
        trip.has_goal = false;
    }
    trip.position = report->has_position ? report->position : trip.position;
    trip.vehicle.moves = report->vehicle.moves ? report->vehicle.moves : trip.vehicle.moves;
    if (report->goal_change != GOAL_KEEP) {
        trip.has_goal = report->goal_change == GOAL_SET;
        trip.goal = report->goal;
    }
    if (report->has_seq) {
        trip.has_seq = true;
        trip.seq = report->seq;
    }
    return trip;
}

static Status check_report(const Session *session, const Report *report) {
    const Rect bounds = grid_bounds(session->fleet->map->grid);
    if (is_closed(session)) {
        return STATUS_CLOSED;
    }
    if (!session->open && !report_opens(report)) {
        return STATUS_NO_SESSION;
    }
    if (report->has_position && !rect_contains(bounds, report->position)) {
        return STATUS_OFF_MAP;
    }
    return report->goal_change == GOAL_SET && !rect_contains(bounds, report->goal) ? STATUS_GOAL_OFF_MAP : STATUS_OK;
}

static void admit_held(Session *session) {
    Task *task = session->held;
    const Report *report = task->report;
    const Status status = check_report(session, report);
    if (status != STATUS_OK) {
        end_task(&session->held, status);
        return;
    }
    Route *route = &task->answer.route;
    route->trip = trip_after(session, report);
    task->answer.ignored =
        report->kind == REPORT_UPDATE && report->has_seq && session->trip.has_seq && report->seq <= session->trip.seq;
    const bool new_goal =
        report->kind != REPORT_RESTORE && (!session->open || !trip_same_goal(&route->trip, &session->trip));
    Way plain = {0};
    if (task->answer.ignored || !new_goal || way_settle(&plain, &route->trip, session->fleet->map->grid)) {
        take_effect(session);
        return;
    }
    pin_map(task);
    session->planning_ahead = order_replan(task, &task->pilot, planned_ahead);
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
    batch_hold(task->batch);
    if (task->report && task->report->kind != REPORT_READ) {
        DL_APPEND(session->held, task);
    } else {
        make_due(session, task);
    }
    progress(session);
}
