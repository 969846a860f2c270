/* docs/performance.md describes each workload. Each prints a table, and ends the program if a planner is wrong. */
#pragma once

#include "tests/bench/contender.h"
#include "tests/bench/lane_contender.h"
#include "tests/bench/sampling_contender.h"
#include "tests/support/scenario.h"
#include "tests/support/yard.h"

enum { MOST_CONTENDERS = 8 };

typedef struct {
    const Contender *const *contenders; /* fleetpath first */
    size_t contender_count;
    size_t trips, vehicles;
    uint64_t seed;
    Scenario *scenarios; /* trips are taken evenly from these, or at random if there are none */
    size_t scenario_count;
    const SamplingContender *sampling_peers[MOST_CONTENDERS];
    size_t sampling_peer_count;
} Match;

typedef struct {
    const LaneContender *baselines[MOST_CONTENDERS];
    size_t baseline_count;
    uint32_t node_count;
} LaneMatch;

/* First plan, drive and trip. */
void bench_drives(const Floor *floor, const Match *match);
void bench_fleet_delta(const Floor *empty, uint64_t seed);
void bench_pallet_delta(const Floor *empty, double resolution, bool has_zones, uint64_t seed);
void bench_lane_delta(const LaneMatch *match, uint64_t seed);
void bench_sampling(const Floor *floor, const Match *match);
void bench_traffic(const Floor *floor, const Match *match);
void bench_large_site(uint64_t seed);
void bench_textbook_claims(uint64_t seed);

/* Plans every vehicle afresh, checks the site's routes against that, and returns the time of the plans. For vehicles
 * with a body, the floor has only their clear cells open. */
double plan_all_afresh(Yard *yard, const Floor *floor);

/* Ends the program unless both are no way, or both are legal and equally cheap. */
void require_same_cost(const char *name, const Floor *floor, const Cell *points, size_t count, const Cell *known,
                       size_t known_count);
