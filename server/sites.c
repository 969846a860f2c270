#include "server/sites.h"

#include "planner/array.h"
#include "server/log.h"

#include <inttypes.h>

/* A sweep that has not lifted what it should is still in hand, or ran out of memory. */
enum { SWEEP_RETRY_MS = 1000 };

void sites_init(Sites *sites, Host *host, Store *store) {
    sites->host = host;
    sites->store = store;
    sites->hub = (EventHub){.store = store, .memory = &host->searches};
    /* Revisions are not stored. No session gets through one a microsecond, so the clock is above them all. */
    for (size_t i = 0; i < RETIRED_BUCKETS; i++) {
        sites->retired_revisions[i] = store->contents.is_new ? 0 : store->contents.clock_us;
    }
}

Tenant *sites_find(const Sites *sites, const Id *id) {
    Tenant *tenant = NULL;
    HASH_FIND_STR(sites->tenants, id->text, tenant);
    return tenant;
}

static Tenant *add_tenant(Sites *sites, const Id *id) {
    Tenant *tenant = calloc(1, sizeof *tenant);
    if (tenant) {
        tenant->record.id = *id;
        tenant->sites = sites;
        HASH_ADD_STR(sites->tenants, record.id.text, tenant);
    }
    if (tenant && !tenant->hh.tbl) {
        free(tenant);
        return NULL;
    }
    return tenant;
}

static void close_events(Tenant *tenant, EventLogState state) {
    if (tenant->events) {
        event_log_close(tenant->events, state);
        tenant->events = NULL;
    }
}

static void close_site(Tenant *tenant) {
    if (tenant->site) {
        uint64_t *retired = &tenant->sites->retired_revisions[retired_bucket(&tenant->record.id)];
        const uint64_t top = fleet_top_revision(site_fleet(tenant->site));
        *retired = top > *retired ? top : *retired;
        site_close(tenant->site);
        tenant->site = NULL;
        tenant->sites->count--;
    }
}

static void remove_tenant(Sites *sites, Tenant *tenant) {
    close_site(tenant);
    close_events(tenant, EVENT_LOG_ENDED);
    HASH_DEL(sites->tenants, tenant);
    record_free(&tenant->record);
    free(tenant);
}

static void on_trip(void *context, const Id *session, const Trip *trip, bool routine) {
    Tenant *tenant = context;
    store_put_session(tenant->sites->store, &tenant->record, session, trip, routine);
    if (tenant->events && tenant->events->streams) {
        store_ask_for(tenant->sites->store, tenant->record.last_commit);
    }
}

static void on_route(void *context, const Route *route, RouteNews news) {
    static const EventKind KINDS[] = {
        [ROUTE_CHANGED] = EVENT_ROUTE, [ROUTE_DRIVEN] = EVENT_POSITION, [ROUTE_REMOVED] = EVENT_SESSION_REMOVED};
    const Tenant *tenant = context;
    if (tenant->events) {
        event_log_add_route(tenant->events, KINDS[news], route);
    }
}

static int64_t next_sweep_ms(const Tenant *tenant) {
    const int64_t end_ms = tenant->site ? site_next_expiry(tenant->site) : 0;
    return end_ms && end_ms <= tenant->swept_ms ? tenant->swept_ms + SWEEP_RETRY_MS : end_ms;
}

static void plan_sweep(const Tenant *tenant) {
    tenant->sites->next_sweep_ms = expiry_first(tenant->sites->next_sweep_ms, next_sweep_ms(tenant));
}

static void on_reschedule(void *context) {
    plan_sweep(context);
}

static void on_map(void *context, const Map *map, const Grid *before, const Command *cause) {
    Tenant *tenant = context;
    store_put_map(tenant->sites->store, &tenant->record, map, cause->survey.grid);
    plan_sweep(tenant);
    if (tenant->events && before) {
        Buffer data = {0};
        event_write_map_change(&data, map, before, cause);
        event_log_add(tenant->events, EVENT_MAP, &data);
    }
}

static bool open_site(Tenant *tenant, Grid *grid, uint64_t version) {
    Sites *sites = tenant->sites;
    const SiteOptions options = {
        .version = version,
        .revision_floor = sites->retired_revisions[retired_bucket(&tenant->record.id)],
        .listener = {{on_trip, on_route, tenant}, on_map, on_reschedule},
    };
    tenant->site = site_new(sites->host, grid, &options);
    sites->count += tenant->site != NULL;
    return tenant->site != NULL;
}

Tenant *sites_create(Sites *sites, const Id *id, Grid *upload) {
    Tenant *known = sites_find(sites, id);
    Tenant *tenant = known ? known : add_tenant(sites, id);
    if (tenant && open_site(tenant, upload, store_retired_version(sites->store, id) + 1)) {
        on_map(tenant, site_map(tenant->site), upload, &(Command){.kind = COMMAND_REPLACE, .survey.grid = upload});
        return tenant;
    }
    if (tenant && !known) {
        remove_tenant(sites, tenant);
    }
    return NULL;
}

void sites_delete(Tenant *tenant) {
    store_delete_map(tenant->sites->store, &tenant->record, site_map(tenant->site)->version);
    close_site(tenant);
    if (tenant->events) {
        Buffer data = {0};
        buffer_add_format(&data, "{\"map\":\"%s\"}", tenant->record.id.text);
        event_log_add(tenant->events, EVENT_MAP_REMOVED, &data);
    }
}

EventLog *tenant_events(Tenant *tenant) {
    if (!tenant->events) {
        tenant->events = event_log_new(&tenant->sites->hub, &tenant->site, &tenant->record);
    }
    return tenant->events;
}

/* A command that no client waits for. */
typedef struct {
    Sites *sites;
    Command command;
    Effects effects;
} Chore;

static void end_chore(Effects *effects) {
    Chore *chore = CONTAINER_OF(effects, Chore, effects);
    chore->sites->restoring -= chore->command.kind == COMMAND_REPORT;
    effects_free(effects);
    command_free(&chore->command);
    free(chore);
}

/* Takes over the command, unless there is no memory. */
static bool run_chore(const Tenant *tenant, const Command *command) {
    Chore *chore = malloc(sizeof *chore);
    if (chore) {
        chore->sites = tenant->sites;
        chore->command = *command;
        chore->sites->restoring += command->kind == COMMAND_REPORT;
        site_apply(tenant->site, &chore->command, &chore->effects, end_chore);
    }
    return chore != NULL;
}

void sites_sweep(Sites *sites) {
    const int64_t now_ms = store_clock_ms(sites->store);
    sites->next_sweep_ms = 0;
    for (Tenant *tenant = sites->tenants; tenant; tenant = tenant->hh.next) {
        const int64_t due_ms = next_sweep_ms(tenant);
        if (due_ms && due_ms <= now_ms) {
            tenant->swept_ms = now_ms;
            run_chore(tenant, &(Command){.kind = COMMAND_EXPIRE, .now_ms = now_ms});
        }
        plan_sweep(tenant);
    }
}

/* The site takes calls at once: each waits only for the sessions that it concerns. */
static bool restore(Tenant *tenant, LoadedMap *map) {
    const Command command = {.kind = COMMAND_REPORT,
                             .now_ms = store_clock_ms(tenant->sites->store),
                             .reports = map->sessions,
                             .report_count = map->session_count};
    const bool begun = open_site(tenant, map->stored.grid, map->version) && run_chore(tenant, &command);
    map->sessions = begun ? NULL : map->sessions;
    plan_sweep(tenant);
    if (!begun || site_fleet(tenant->site)->open_count != map->session_count) {
        close_site(tenant);
        return false;
    }
    record_adopt(&tenant->record, map);
    return true;
}

bool sites_restore(Sites *sites) {
    Contents *contents = &sites->store->contents;
    for (size_t i = 0; i < contents->map_count; i++) {
        LoadedMap *map = &contents->maps[i];
        Tenant *tenant = add_tenant(sites, &map->id);
        if (!tenant || !restore(tenant, map)) {
            log_write(LOG_ERROR, NULL,
                      "the stored map %s and its %zu sessions do not fit; raise memory_mb or max_sessions",
                      map->id.text, map->session_count);
            return false;
        }
        log_write(LOG_INFO, NULL, "restored map %s at version %" PRIu64 " with %zu sessions", map->id.text,
                  map->version, map->session_count);
    }
    contents_free_maps(contents);
    return true;
}

static void on_failure(void *context, Record *record) {
    Sites *sites = context;
    Tenant *tenant = CONTAINER_OF(record, Tenant, record);
    sites->failures++;
    close_site(tenant);
    close_events(tenant, EVENT_LOG_BROKEN);
}

static bool on_reload(void *context, Record *record, LoadedMap *map) {
    Tenant *tenant = CONTAINER_OF(record, Tenant, record);
    if (!map->stored.grid) {
        remove_tenant(context, tenant);
    } else if (restore(tenant, map)) {
        log_write(LOG_INFO, NULL, "map %s is served again, from version %" PRIu64 " on disk", map->id.text,
                  map->version);
    } else {
        return false;
    }
    return true;
}

static void on_settled(void *context, Record *record) {
    Tenant *tenant = CONTAINER_OF(record, Tenant, record);
    if (!tenant->site) {
        remove_tenant(context, tenant);
    }
}

StoreListener sites_store_listener(Sites *sites) {
    return (StoreListener){.failed = on_failure, .reloaded = on_reload, .settled = on_settled, .context = sites};
}

void sites_close(Sites *sites) {
    while (sites->tenants) {
        remove_tenant(sites, sites->tenants); // NOLINT(clang-analyzer-unix.Malloc): uthash moves the head on
    }
}
