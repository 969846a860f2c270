/* Changes of the map take turns, while reports go on beside them. Under traffic, and while a change may bring that,
 * reports and reads take their turns too, and each change or report is followed by a run of the coordinator. */
#include "planner/site/site.h"

#include "planner/array.h"
#include "planner/ask/matrix.h"
#include "planner/ask/plan.h"
#include "planner/site/change.h"

#include <utlist.h>

/* The site that a command acts on. */
static Site *stage_of(const Effects *effects) {
    return effects->rehearsal ? effects->rehearsal : effects->site;
}

static bool is_closed(const Site *site) {
    return atomic_load(&site->fleet.closed);
}

static void conclude(Effects *effects, Status status) {
    const Site *site = stage_of(effects);
    effects->status = status;
    grid_release(effects->grid);
    effects->grid = grid_retain(site->map.grid);
    effects->version = site->map.version;
    effects->sessions = site->fleet.open_count;
    batch_release(site->fleet.host, &effects->batch);
}

static bool run_edit(Job *job, int64_t *work) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    *work -= job->unsliced_work;
    effects->status = change_prepare(effects);
    return true;
}

bool expectation_holds(const Expectation *expectation, uint64_t version) {
    for (size_t i = 0; i < expectation->count; i++) {
        if (expectation->versions[i] == version) {
            return true;
        }
    }
    return !expectation->required || expectation->any_version;
}

static bool is_edit(const Command *command) {
    return command->kind <= COMMAND_EXPIRE;
}

static bool may_begin_traffic(const Command *command) {
    return command->kind == COMMAND_TRAFFIC ||
           (command->kind == COMMAND_REPLACE && command->survey.grid->traffic.enabled);
}

static bool is_strict(const Command *command) {
    return !is_edit(command) || may_begin_traffic(command);
}

static bool is_report(const Command *command) {
    return command->kind == COMMAND_REPORT && (!command->report_count || command->reports->kind != REPORT_READ);
}

static void hand_to_fleet(Effects *effects, Status status) {
    effects->is_with_fleet = true;
    effects->site->fleet_count++;
    conclude(effects, status);
}

/* For reads, and for reports without traffic. */
static Status tell_fleet(Site *site, Effects *effects) {
    const Command *command = effects->command;
    /* A version that this map never had comes from before a restored backup, so everything is news. */
    effects->wishes.since = command->wishes.since > site->map.version ? 0 : command->wishes.since;
    const bool allocated = command->kind == COMMAND_REPORT
                               ? fleet_report(&site->fleet, command->reports, command->report_count, &effects->batch)
                               : fleet_read_all(&site->fleet, &effects->batch);
    return allocated ? STATUS_OK : STATUS_NO_MEMORY;
}

static void end_first(Site *site, Status status) {
    Effects *effects = site->queue;
    DL_DELETE(site->queue, effects);
    site->in_hand -= site->in_hand > 0;
    site->strict_count -= is_strict(effects->command);
    grid_update_free(&effects->update);
    free(effects->bodies);
    hand_to_fleet(effects, status);
}

static void start_next(Site *site);

static bool run_turn(Job *job, int64_t *work) {
    *work -= job->unsliced_work;
    traffic_run(stage_of(CONTAINER_OF(job, Effects, job))->traffic);
    return true;
}

static void finish_turn(Job *job) {
    const Effects *first = CONTAINER_OF(job, Effects, job);
    Site *site = first->site;
    Site *stage = stage_of(first);
    const bool whole = !is_closed(site) && traffic_publish(stage->traffic, !first->batch.unheard);
    stage->traffic_deadline_ms = traffic_deadline(stage->traffic);
    if (!is_closed(site) && stage->listener.rescheduled) {
        stage->listener.rescheduled(stage->listener.fleet.context);
    }
    while (site->in_hand) {
        Effects *effects = site->queue;
        const bool with_others = is_edit(effects->command) ? !effects->batch.unheard : effects->wishes.with_others;
        const bool answered =
            whole && effects->status == STATUS_OK && traffic_answer(stage->traffic, &effects->batch, with_others);
        end_first(site, answered ? STATUS_OK : STATUS_NO_MEMORY);
    }
    start_next(site);
}

/* All the reports that wait in a row share one run. False without memory. */
static bool begin_turn(Site *site) {
    Effects *first = site->queue;
    Site *stage = stage_of(first);
    stage->traffic = stage->traffic ? stage->traffic : traffic_new(&stage->fleet, stage->map.grid, false);
    if (!stage->traffic || !traffic_begin(stage->traffic, first->command->now_ms)) {
        return false;
    }
    site->in_hand = is_edit(first->command);
    for (Effects *effects = first; effects && is_report(effects->command); effects = effects->next) {
        const Command *command = effects->command;
        const bool heard = traffic_hear(stage->traffic, command->reports, command->report_count, &effects->batch);
        effects->status = heard ? STATUS_OK : STATUS_NO_MEMORY;
        site->in_hand++;
    }
    first->job = (Job){.run = run_turn, .finish = finish_turn, .unsliced_work = traffic_work(stage->traffic)};
    job_queue_push(&site->fleet.host->jobs, &first->job);
    return true;
}

static void finish_edit(Job *job) {
    Effects *effects = CONTAINER_OF(job, Effects, job);
    Site *site = effects->site;
    Status status = is_closed(site) ? STATUS_CLOSED : effects->status;
    status = status == STATUS_OK ? change_settle(site, effects) : status;
    if (status != STATUS_OK || !fleet_is_directed(&stage_of(effects)->fleet)) {
        end_first(site, status);
    } else if (!begin_turn(site)) {
        end_first(site, STATUS_NO_MEMORY);
    }
    start_next(site);
}

static void begin_edit(Site *site, Effects *effects) {
    const Command *command = effects->command;
    if (!expectation_holds(&command->expectation, site->map.version)) {
        end_first(site, STATUS_STALE_VERSION);
    } else if (!fleet_bodies(&site->fleet, &command->delta.source, &effects->bodies, &effects->body_count)) {
        end_first(site, STATUS_NO_MEMORY);
    } else {
        const uint64_t work = change_work(command, site->map.grid);
        effects->grid = grid_retain(site->map.grid);
        effects->job = (Job){.run = run_edit, .finish = finish_edit, .unsliced_work = (int64_t)work};
        job_queue_push(&site->fleet.host->jobs, &effects->job);
        site->in_hand = 1;
    }
}

static void start_next(Site *site) {
    while (site->queue && !site->in_hand) {
        Effects *effects = site->queue;
        const Command *command = effects->command;
        if (is_closed(site)) {
            end_first(site, STATUS_CLOSED);
        } else if (may_begin_traffic(command) && site->fleet_count) {
            return;
        } else if (is_edit(command)) {
            begin_edit(site, effects);
        } else if (!is_report(command) || !fleet_is_directed(&site->fleet)) {
            end_first(site, tell_fleet(site, effects));
        } else if (!begin_turn(site)) {
            end_first(site, STATUS_NO_MEMORY);
        }
    }
}

static bool ask(Site *site, const Command *command, Effects *effects) {
    effects->findings = calloc(1, sizeof(Findings));
    const Inquiry inquiry = {&command->question, command->reports, command->report_count,
                             &command->delta,    command->now_ms,  &site->fleet,
                             &site->leftovers,   &effects->batch,  effects->findings};
    if (effects->findings) {
        (command->kind == COMMAND_PLAN ? plan_begin : matrix_begin)(&inquiry);
    }
    return effects->findings != NULL;
}

void site_apply(Site *site, const Command *command, Effects *effects, EffectsReady *ready) {
    *effects = (Effects){.site = site, .command = command, .wishes = command->wishes, .ready = ready};
    effects->batch.wishes = &effects->wishes;
    effects->batch.unheard = command->kind == COMMAND_EXPIRE;
    site->users++;
    batch_hold(&effects->batch);
    if (command->kind == COMMAND_READ_MAP) {
        conclude(effects, STATUS_OK);
    } else if (command->kind == COMMAND_PLAN || command->kind == COMMAND_MATRIX) {
        conclude(effects, ask(site, command, effects) ? STATUS_OK : STATUS_NO_MEMORY);
    } else if (is_edit(command) || site->strict_count || fleet_is_directed(&site->fleet)) {
        DL_APPEND(site->queue, effects);
        site->strict_count += is_strict(command);
        start_next(site);
    } else {
        hand_to_fleet(effects, tell_fleet(site, effects));
    }
}

bool host_deliver(Host *host) {
    Batch *batch = host->finished;
    if (!batch) {
        return false;
    }
    DL_DELETE(host->finished, batch);
    Effects *effects = CONTAINER_OF(batch, Effects, batch);
    if (is_closed(effects->site)) {
        effects->status = STATUS_CLOSED;
    }
    if (effects->is_with_fleet) {
        effects->site->fleet_count--;
        start_next(effects->site);
    }
    if (effects->ready) {
        effects->ready(effects);
    }
    return true;
}

void site_execute(Site *site, const Command *command, Effects *effects) {
    Host *host = site->fleet.host;
    site_apply(site, command, effects, NULL);
    do {
        job_queue_drain(&host->jobs);
    } while (host_deliver(host));
}

void effects_free(Effects *effects) {
    if (effects->site) {
        batch_free(&effects->batch);
        findings_free(effects->findings);
        grid_release(effects->grid);
        if (effects->rehearsal) {
            site_release(effects->rehearsal);
        }
        site_release(effects->site);
        effects->site = NULL;
    }
}

void command_free(Command *command) {
    delta_free(&command->delta);
    grid_release(command->survey.grid);
    entry_release(command->entry);
    reports_free(command->reports, command->report_count);
    *command = (Command){0};
}
