#include "server/metrics.h"

#include "planner/array.h"

#include <inttypes.h>

static const uint64_t BOUNDS_US[] = {50,    100,   250,    500,    1000,    2500,   5000,
                                     10000, 25000, 100000, 250000, 1000000, 5000000};
enum { FIRST_STATUS = 200, STATUS_COUNT = 400 };

struct EndpointMetrics {
    uint64_t count, duration_ns;
    uint64_t buckets[COUNT_OF(BOUNDS_US) + 1];
    uint64_t statuses[STATUS_COUNT];
};

bool metrics_init(Metrics *metrics) {
    metrics->endpoints = calloc(ENDPOINT_COUNT + 1, sizeof(EndpointMetrics));
    return metrics->endpoints != NULL;
}

void metrics_free(Metrics *metrics) {
    free(metrics->endpoints);
}

void metrics_count_request(Metrics *metrics, const Endpoint *endpoint, unsigned status, uint64_t duration_ns) {
    EndpointMetrics *own = &metrics->endpoints[endpoint ? (size_t)(endpoint - ENDPOINTS) : ENDPOINT_COUNT];
    size_t bucket = 0;
    while (bucket < COUNT_OF(BOUNDS_US) && duration_ns > BOUNDS_US[bucket] * 1000) {
        bucket++;
    }
    own->count++;
    own->duration_ns += duration_ns;
    own->buckets[bucket]++;
    own->statuses[status - FIRST_STATUS]++;
}

static void write_head(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_add_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Leaves the labels open. */
static void write_series(Buffer *out, const char *name, size_t endpoint) {
    const bool known = endpoint < ENDPOINT_COUNT;
    buffer_add_format(out, "%s{method=\"%s\",route=\"%s\"", name, known ? ENDPOINTS[endpoint].method : "other",
                      known ? ENDPOINTS[endpoint].pattern : "other");
}

static void write_requests(Buffer *out, const Metrics *metrics) {
    write_head(out, "fleetpath_requests_total", "counter", "Requests answered.");
    for (size_t i = 0; i <= ENDPOINT_COUNT; i++) {
        for (unsigned status = 0; status < STATUS_COUNT; status++) {
            if (metrics->endpoints[i].statuses[status]) {
                write_series(out, "fleetpath_requests_total", i);
                buffer_add_format(out, ",status=\"%u\"} %" PRIu64 "\n", FIRST_STATUS + status,
                                  metrics->endpoints[i].statuses[status]);
            }
        }
    }
}

static void write_durations(Buffer *out, const EndpointMetrics *own, size_t endpoint) {
    uint64_t within = 0;
    for (size_t bucket = 0; bucket <= COUNT_OF(BOUNDS_US); bucket++) {
        within += own->buckets[bucket];
        write_series(out, "fleetpath_request_duration_seconds_bucket", endpoint);
        if (bucket < COUNT_OF(BOUNDS_US)) {
            buffer_add_format(out, ",le=\"%g\"} %" PRIu64 "\n", (double)BOUNDS_US[bucket] / 1e6, within);
        } else {
            buffer_add_format(out, ",le=\"+Inf\"} %" PRIu64 "\n", within);
        }
    }
    write_series(out, "fleetpath_request_duration_seconds_sum", endpoint);
    buffer_add_format(out, "} %.9f\n", (double)own->duration_ns / 1e9);
    write_series(out, "fleetpath_request_duration_seconds_count", endpoint);
    buffer_add_format(out, "} %" PRIu64 "\n", own->count);
}

static size_t count_unavailable(const Sites *sites) {
    size_t count = 0;
    for (const Tenant *tenant = sites->tenants; tenant; tenant = tenant->hh.next) {
        count += tenant->record.failed;
    }
    return count;
}

void metrics_write(Buffer *out, const Metrics *metrics, const Sites *sites) {
    write_requests(out, metrics);
    write_head(out, "fleetpath_request_duration_seconds", "histogram",
               "From a request's headers until its reply is ready.");
    for (size_t i = 0; i <= ENDPOINT_COUNT; i++) {
        if (metrics->endpoints[i].count) {
            write_durations(out, &metrics->endpoints[i], i);
        }
    }
    const SearchPool *searches = &sites->host->searches;
    const StoreCounters *store = &sites->store->counters;
    const TrafficCounters *traffic = &sites->host->traffic;
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    const struct {
        const char *name, *help;
        double value;
    } values[] = {
        {"fleetpath_replans_total", "First plans and replans.", (double)searches->counters.replans},
        {"fleetpath_nodes_expanded_total", "Nodes that searches expanded.", (double)searches->counters.expanded},
        {"fleetpath_search_evictions_total", "Searches dropped to stay within memory_mb.",
         (double)searches->counters.evictions},
        {"fleetpath_goals_reached_total", "Goals reached under traffic.", (double)traffic->goals_reached},
        {"fleetpath_knots_undone_total", "Jams that took a plan of their own.", (double)traffic->knots},
        {"fleetpath_vehicles_waiting", "Vehicles with no step released, for another or at a gate.",
         (double)traffic->waiting},
        {"fleetpath_vehicles_stuck", "Vehicles that cannot get on.", (double)traffic->stuck},
        {"fleetpath_vehicles_silent", "Vehicles that have not reported for stall_after_s.", (double)traffic->silent},
        {"fleetpath_commits_total", "Transactions of the store.", (double)store->commits},
        {"fleetpath_commit_failures_total", "Transactions that failed.", (double)store->failures},
        {"fleetpath_commit_seconds_total", "Time spent in transactions.", (double)store->busy_ns / 1e9},
        {"fleetpath_maps", "Maps served.", (double)sites->count},
        {"fleetpath_maps_unavailable", "Maps that answer 503 after a failed commit.", (double)count_unavailable(sites)},
        {"fleetpath_sessions", "Sessions on all maps.", (double)sites->host->session_count},
        {"fleetpath_connections", "Open connections.", (double)metrics->connections},
        {"fleetpath_event_streams", "Open event streams.", (double)sites->hub.stream_count},
        {"fleetpath_memory_limit_bytes", "The memory budget.", (double)searches->budget.limit_bytes},
        {"fleetpath_memory_reserved_bytes", "Memory of maps, sessions, events and large requests.",
         (double)budget_reserved(&searches->budget)},
        {"fleetpath_memory_search_bytes", "Memory of searches and derived tiles, which can be dropped.",
         (double)search_pool_cached_bytes(searches)},
        {"process_resident_memory_bytes", "Resident memory of the process.", (double)resident},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        write_head(out, values[i].name, strstr(values[i].name, "_total") ? "counter" : "gauge", values[i].help);
        buffer_add_format(out, "%s %.15g\n", values[i].name, values[i].value);
    }
}
