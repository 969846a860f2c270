#include "planner/traffic/flow.h"

/* A place passes a vehicle every other step at most, since none enters it before the last has left. A load is a share
 * of that. */
#define CAPACITY 0.5F

/* In tolls: for each vehicle a step that comes the other way, for the fourth power of a load, and for a link that is
 * waited for all the time. */
#define AGAINST_FLOW 70.0F
#define CROWDING 5.0F
#define WAITING 2.2

/* Going against the layout's lanes is free while the usual load is light, and costs so many tolls for each unit above.
 */
#define LIGHT_LOAD 0.1
#define AGAINST_LANE 140.0
#define MOST_SURCHARGE 250.0F

/* Trips are counted in fleets. */
#define BEATS_REMEMBERED 50.0
#define TRIPS_REMEMBERED 4.0
#define TRIPS_BETWEEN_SURCHARGES 0.02
enum { LINKS_PER_TRIP = 8192 };

static Surcharges *surcharges_new(const Network *network) {
    Surcharges *surcharges =
        budget_allocate_zeros(network->budget, 1, sizeof(Surcharges) + network->link_count * sizeof(uint16_t));
    return surcharges ? surcharges_retain(surcharges) : NULL;
}

Surcharges *surcharges_retain(Surcharges *surcharges) {
    surcharges->users++;
    return surcharges;
}

void surcharges_release(Surcharges *surcharges) {
    if (surcharges && --surcharges->users == 0) {
        budget_free(surcharges);
    }
}

bool flow_init(Flow *flow, const Network *network) {
    *flow = (Flow){.network = network,
                   .trips = budget_allocate_zeros(network->budget, network->link_count, sizeof(float)),
                   .waits = budget_allocate_zeros(network->budget, network->link_count, sizeof(float)),
                   .loads = budget_allocate_zeros(network->budget, network->spot_count, sizeof(float)),
                   .is_against = budget_allocate_zeros(network->budget, network->link_count, sizeof(bool)),
                   .surcharges = surcharges_new(network)};
    return flow->trips && flow->is_against && flow->waits && flow->loads && flow->surcharges;
}

void flow_free(Flow *flow) {
    budget_free(flow->trips);
    budget_free(flow->waits);
    budget_free(flow->loads);
    budget_free(flow->is_against);
    surcharges_release(flow->surcharges);
}

/* Fills the loads, and returns the one that a vehicle meets on average. */
static double find_loads(const Flow *flow, float rate) {
    const Network *network = flow->network;
    memset(flow->loads, 0, network->spot_count * sizeof(float));
    for (uint32_t link = 0; link < network->link_count; link++) {
        if (flow->trips[link] > 0) {
            flow->loads[network->heads[link]] += flow->trips[link] * rate / CAPACITY;
        }
    }
    double sum = 0;
    double squares = 0;
    for (uint32_t spot = 0; spot < network->spot_count; spot++) {
        sum += flow->loads[spot];
        squares += flow->loads[spot] * flow->loads[spot];
    }
    return sum > 0 ? squares / sum : 0;
}

static void work_out(const Flow *flow, double fleet, Surcharges *surcharges) {
    const Network *network = flow->network;
    /* Turns trips into vehicles a step. A vehicle does not meet itself. */
    const float rate = (float)(fmin(fleet - 1, flow->trip_count) / flow->step_count);
    const float wait_rate = (float)(WAITING / fmax(flow->beats, BEATS_REMEMBERED / 2));
    /* Until the whole fleet has been counted, more is to come. */
    const double usual_load = find_loads(flow, rate) * fmax(1, fleet / flow->trip_count);
    const float against_lane = (float)(AGAINST_LANE * clamp(usual_load - LIGHT_LOAD, 0, 1));
    for (uint32_t link = 0; link < network->link_count; link++) {
        const uint32_t head = network->heads[link];
        const uint32_t reverse = network->reverses[link];
        const float load = head == STOP_NONE ? 0 : flow->loads[head];
        const float surcharge = (flow->is_against[link] ? against_lane : 0) +
                                (reverse == STOP_NONE ? 0 : AGAINST_FLOW * rate * flow->trips[reverse]) +
                                CROWDING * load * load * load * load + wait_rate * flow->waits[link];
        surcharges->of[link] =
            (uint16_t)((surcharge < MOST_SURCHARGE ? surcharge : MOST_SURCHARGE) * (1 << SURCHARGE_SHIFT));
    }
}

/* What is nearly forgotten becomes zero, which spares slow arithmetic on tiny numbers. */
static void fade(float *values, size_t count, double share) {
    const float kept = (float)share;
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > 1e-3F ? values[i] * kept : 0;
    }
}

static void forget(Flow *flow, double fleet) {
    const double trips_kept = fmin(1, TRIPS_REMEMBERED * fleet / flow->trip_count);
    const double beats_kept = fmin(1, BEATS_REMEMBERED / fmax(flow->beats, 1));
    fade(flow->trips, flow->network->link_count, trips_kept);
    fade(flow->waits, flow->network->link_count, beats_kept);
    flow->trip_count *= trips_kept;
    flow->step_count *= trips_kept;
    flow->beats *= beats_kept;
}

void flow_add_trip(Flow *flow, const Itinerary *itinerary, size_t fleet) {
    for (const Milestone *point = itinerary->points + 1; point < itinerary->points + itinerary->count; point++) {
        if (point->stop.link != STOP_NONE) {
            flow->trips[point->stop.link]++;
        }
    }
    flow->trip_count++;
    flow->step_count += itinerary->count;
    const double due =
        fmax(TRIPS_BETWEEN_SURCHARGES * (double)fleet, (double)flow->network->link_count / LINKS_PER_TRIP);
    Surcharges *fresh = (double)++flow->fresh_trips >= due && fleet ? surcharges_new(flow->network) : NULL;
    if (fresh) {
        work_out(flow, (double)fleet, fresh);
        forget(flow, (double)fleet);
        surcharges_release(flow->surcharges);
        flow->surcharges = fresh;
        flow->fresh_trips = 0;
    }
}
