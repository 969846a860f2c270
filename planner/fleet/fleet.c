#include "planner/fleet/fleet.h"

#include "planner/fleet/session.h"

#include <utlist.h>

void host_init(Host *host, size_t memory_bytes, size_t max_sessions) {
    *host = (Host){.searches = {.jobs = &host->jobs, .budget.limit_bytes = memory_bytes}, .max_sessions = max_sessions};
}

void batch_hold(Batch *batch) {
    batch->pending++;
}

void batch_release(Host *host, Batch *batch) {
    if (--batch->pending == 0) {
        DL_APPEND(host->finished, batch);
    }
}

static bool batch_allocate(Batch *batch, size_t count) {
    batch->tasks = count ? malloc(count * sizeof(Task)) : NULL;
    batch->count = batch->tasks ? count : 0;
    for (size_t i = 0; i < batch->count; i++) {
        batch->tasks[i] = (Task){.batch = batch};
    }
    return batch->count == count;
}

void batch_free(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        route_free(&batch->tasks[i].answer.route);
    }
    free(batch->tasks);
}

static void submit_report(Fleet *fleet, Task *task) {
    const Report *report = task->report;
    Session *session = session_find(fleet, &report->session);
    if (!session && report_opens(report)) {
        task->answer.status = session_add(fleet, &report->session, &session);
    } else if (!session || (report->kind == REPORT_READ && !session->open)) {
        task->answer.status = STATUS_NO_SESSION;
    }
    if (task->answer.status == STATUS_OK) {
        session_submit(session, task);
    }
}

bool fleet_report(Fleet *fleet, const Report *reports, size_t count, Batch *batch) {
    if (!batch_allocate(batch, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        batch->tasks[i].report = &reports[i];
        submit_report(fleet, &batch->tasks[i]);
    }
    return true;
}

bool fleet_read_all(Fleet *fleet, Batch *batch) {
    static const Report READ = {.kind = REPORT_READ};
    if (!batch_allocate(batch, fleet->open_count)) {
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

bool fleet_mark(Fleet *fleet, const GridUpdate *update, Batch *batch) {
    const UpdateOutline outline = update_outline(update);
    /* A session with work in hand has no route to test yet. */
    const Concern if_busy = (Concern)((outline.rises.count ? CONCERN_OWN_COST : CONCERN_NONE) |
                                      (outline.falls.count ? CONCERN_ALL : CONCERN_NONE));
    Session *marked = NULL;
    Session **end = &marked;
    size_t count = 0;
    for (Session *session = fleet->sessions; session; session = session->hh.next) {
        const Concern concern = session->due ? if_busy : route_concern(&session->route, &outline);
        if (session->open && (concern != CONCERN_NONE || session->unannounced)) {
            session->marked = concern;
            *end = session;
            end = &session->next_marked;
            count++;
        }
    }
    if (!batch_allocate(batch, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++, marked = marked->next_marked) {
        batch->tasks[i].session = marked;
        batch->tasks[i].concern = marked->marked;
    }
    return true;
}

void fleet_wake(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        session_submit(batch->tasks[i].session, &batch->tasks[i]);
    }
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
}
