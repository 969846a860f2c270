/* What /metrics shows, in the Prometheus text format. */
#pragma once

#include "api/call.h"
#include "server/sites.h"

typedef struct EndpointMetrics EndpointMetrics;

typedef struct {
    EndpointMetrics *endpoints; /* one more than there are, for requests that matched none */
    size_t connections;
} Metrics;

bool metrics_init(Metrics *metrics);
void metrics_free(Metrics *metrics);
void metrics_count_request(Metrics *metrics, const Endpoint *endpoint, unsigned status, uint64_t duration_ns);
void metrics_write(Buffer *out, const Metrics *metrics, const Sites *sites);
