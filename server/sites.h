/* The daemon's maps by id. Passes each site's changes on to the store and to its event log. Loop only. */
#pragma once

#include "server/event_log.h"

typedef struct Sites Sites;

typedef struct {
    Record record;
    Site *site;       /* NULL after a deletion that is not on disk yet, and while the record has failed */
    EventLog *events; /* from the first stream on: before that no client has a place to resume from */
    int64_t swept_ms; /* when it was last told to lift what has ended */
    Sites *sites;
    UT_hash_handle hh;
} Tenant;

struct Sites {
    Host *host;
    Store *store;
    EventHub hub;
    Tenant *tenants;
    size_t count;     /* of those with a site */
    size_t restoring; /* sites whose stored sessions are still being planned */
    uint64_t failures;
    int64_t next_sweep_ms; /* no block or zone ends before this; 0 is never */
    uint64_t retired_revisions[RETIRED_BUCKETS];
};

void sites_init(Sites *sites, Host *host, Store *store);

/* Without `progressed`, which is the daemon's. */
StoreListener sites_store_listener(Sites *sites);

/* Takes over the maps that the store loaded. Logs the cause of a failure. */
bool sites_restore(Sites *sites);

Tenant *sites_find(const Sites *sites, const Id *id);

/* For an id with no site, from a staged upload. NULL without memory. */
Tenant *sites_create(Sites *sites, const Id *id, Grid *upload);

/* Lifts the blocks and zones that have ended. Call it at next_sweep_ms, and pump the scheduler. */
void sites_sweep(Sites *sites);

void sites_delete(Tenant *tenant);

/* NULL without memory. */
EventLog *tenant_events(Tenant *tenant);

/* Closes every site and ends every stream. The store must be drained. */
void sites_close(Sites *sites);
