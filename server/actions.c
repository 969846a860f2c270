#include "server/actions.h"

#include "planner/traffic/traffic.h"

#include <inttypes.h>

void refuse_unstored(Call *call) {
    problem_set(&call->problem, PROBLEM_UNAVAILABLE,
                "The store cannot be written, as when its disk is full. The map is served again, as it is on disk, "
                "once that is mended. Repeat the call then.");
}

static void list_maps(const Daemon *daemon, Call *call) {
    call->maps = malloc((daemon->sites.count + 1) * sizeof *call->maps);
    if (!call->maps) {
        problem_no_memory(&call->problem);
        return;
    }
    for (const Tenant *tenant = daemon->sites.tenants; tenant; tenant = tenant->hh.next) {
        if (tenant->record.failed) {
            refuse_unstored(call);
        } else if (tenant->site) {
            const Map *map = site_map(tenant->site);
            call->maps[call->map_count++] =
                map_summary(&tenant->record.id, map->grid, map->version, site_fleet(tenant->site)->open_count);
        }
    }
}

static Tenant *create_map(Daemon *daemon, Call *call) {
    const uint64_t most = daemon->settings->limits.max_maps;
    if (call->command.expectation.required) {
        problem_set(&call->problem, PROBLEM_STALE, "There is no map \"%s\" for If-Match to name.", call->map.text);
        return NULL;
    }
    if (daemon->sites.count >= most) {
        problem_set(&call->problem, PROBLEM_TOO_MANY,
                    "There are %" PRIu64 " maps, which is the limit (max_maps). Delete those that are not in use.",
                    most);
        return NULL;
    }
    if (call->command.dry_run) {
        call->effects.version = store_retired_version(&daemon->store, &call->map) + 1;
        return NULL;
    }
    Tenant *tenant = sites_create(&daemon->sites, &call->map, call->command.survey.grid);
    if (!tenant) {
        problem_no_memory(&call->problem);
    }
    call->created = true;
    call->command.kind = COMMAND_READ_MAP;
    return tenant;
}

static void delete_map(Tenant *tenant, Call *call) {
    const uint64_t version = site_map(tenant->site)->version;
    if (!expectation_holds(&call->command.expectation, version)) {
        call->effects.status = STATUS_STALE_VERSION;
        call->effects.version = version;
    } else if (!call->query.force && fleet_may_be_moving(site_fleet(tenant->site), &call->effects.fault)) {
        call->effects.status = STATUS_IS_RELEASED;
    } else {
        sites_delete(tenant);
    }
}

static Tenant *act_on_map(Daemon *daemon, Call *call) {
    Tenant *tenant = sites_find(&daemon->sites, &call->map);
    const bool exists = tenant && tenant->site;
    if (tenant && tenant->record.failed) {
        refuse_unstored(call);
    } else if (!exists && call->endpoint->action == ACTION_PUT_MAP) {
        return create_map(daemon, call);
    } else if (!exists) {
        call_fail_no_map(call);
    } else if (call->endpoint->action == ACTION_DELETE_MAP) {
        delete_map(tenant, call);
    } else {
        return tenant;
    }
    return NULL;
}

Tenant *action_perform(Daemon *daemon, Call *call) {
    switch (call->endpoint->action) {
    case ACTION_NONE:
        break;
    case ACTION_READY:
        if (daemon->stopping || daemon->sites.restoring) {
            problem_set(&call->problem, PROBLEM_UNAVAILABLE, "The daemon is %s.",
                        daemon->stopping ? "stopping" : "planning the routes of its stored sessions");
        }
        break;
    case ACTION_METRICS:
        metrics_write(&call->reply.body, &daemon->metrics, &daemon->sites);
        break;
    case ACTION_LIST_MAPS:
        list_maps(daemon, call);
        break;
    default:
        return act_on_map(daemon, call);
    }
    return NULL;
}

Waiter action_waiter(const Daemon *daemon, Call *call, uint64_t failures_before) {
    const Tenant *tenant = *call->map.text ? sites_find(&daemon->sites, &call->map) : NULL;
    const Command *command = &call->command;
    if ((tenant && tenant->record.failed) ||
        (call->effects.status == STATUS_CLOSED && daemon->sites.failures != failures_before)) {
        refuse_unstored(call);
        return (Waiter){0};
    }
    if (!tenant) {
        return (Waiter){.commit = call->endpoint->action == ACTION_LIST_MAPS ? daemon->store.last_vital : 0};
    }
    Waiter waiter = {.commit = tenant->record.last_commit, .record = &tenant->record};
    /* Under traffic a route tells of other vehicles too. */
    const bool is_directed = call->effects.grid && call->effects.grid->traffic.enabled;
    if (command->kind == COMMAND_REPORT && !is_directed && waiter.commit > daemon->store.finished) {
        waiter.commit = 0;
        for (size_t i = 0; i < command->report_count && waiter.commit < tenant->record.last_commit; i++) {
            const uint64_t commit = store_commit_for(&daemon->store, &tenant->record, &command->reports[i].session);
            waiter.commit = commit > waiter.commit ? commit : waiter.commit;
        }
    }
    return waiter;
}
