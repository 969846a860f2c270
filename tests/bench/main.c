#include "tests/bench/network.h"
#include "tests/bench/racks.h"
#include "tests/bench/survey.h"
#include "tests/bench/transcript.h"
#include "tests/bench/workloads.h"

#include <dlfcn.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "Usage: bench [--only drive|fleet|pallet|zoned|lanes|claims|large|sampling|traffic]\n"
    "             [--trips N] [--seed N] [--vehicles N] [--peer LIBRARY]...\n"
    "             [--ros MAP.yaml] [--nodes N] [--lane-peer LIBRARY]... [--sampling-peer LIBRARY]...\n"
    "             [--transcript FILE] [MAP]...\n"
    "Each MAP is a Moving AI file, driven by its .scen file if it has one. The pallet delta takes the ROS map.\n"
    "The lane delta makes a network of about --nodes nodes: from 100 to 1400000, and by default 100000.\n"
    "With no map, it makes warehouses. The large site takes minutes and 2 GB, and runs only if it is named.\n"
    "So do the pallets among cost zones, the sampling planners, and traffic with its --vehicles.\n";

static const void *load_peer(const char *path, const char *symbol) {
    void *library = dlopen(path, RTLD_NOW);
    const void *peer = library ? dlsym(library, symbol) : NULL;
    if (!peer) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return peer;
}

static bool chosen(const char *only, const char *workload) {
    return !only || strcmp(only, workload) == 0;
}

static bool is_workload(const char *name) {
    return chosen(name, "drive") || chosen(name, "fleet") || chosen(name, "pallet") || chosen(name, "zoned") ||
           chosen(name, "lanes") || chosen(name, "claims") || chosen(name, "large") || chosen(name, "sampling") ||
           chosen(name, "traffic");
}

/* 0 if it is no number, or out of range. */
static uint32_t node_count_of(const char *text) {
    uint64_t count = 0;
    const bool is_number = text_to_number((Text){text, strlen(text)}, &count);
    return is_number && count >= NETWORK_LEAST_NODES && count <= NETWORK_MOST_NODES ? (uint32_t)count : 0;
}

static Floor floor_of_racks(const Racks *racks) {
    const Floor floor = floor_new(racks->width, racks->height);
    for (Cell cell = {0, 0}; cell.y < floor.height; cell.y++) {
        for (cell.x = 0; cell.x < floor.width; cell.x++) {
            floor_at(&floor, cell)->wall = racks_cover(racks, cell);
        }
    }
    return floor;
}

static void bench_pallets(const char *yaml_path, bool has_zones, uint64_t seed) {
    Racks racks = {1000, 1680, 0.03};
    Floor floor = yaml_path ? floor_read_ros(yaml_path, &racks.resolution) : floor_of_racks(&racks);
    printf("%s, %d x %d at %.2f m\n", yaml_path ? basename(yaml_path) : "A generated warehouse", floor.width,
           floor.height, racks.resolution);
    bench_pallet_delta(&floor, racks.resolution, has_zones, seed);
    floor_free(&floor);
}

static void bench_map(const char *name, Floor floor, const Match *match, const char *only) {
    printf("%s, %d x %d\n", name, floor.width, floor.height);
    if (chosen(only, "drive")) {
        bench_drives(&floor, match);
    }
    if (chosen(only, "fleet")) {
        bench_fleet_delta(&floor, match->seed);
    }
    if (only && chosen(only, "sampling")) {
        bench_sampling(&floor, match);
    }
    if (only && chosen(only, "traffic")) {
        bench_traffic(&floor, match);
    }
    floor_free(&floor);
}

/* `maps` ends with NULL. */
static void run_workloads(const char *only, char *const *maps, const char *ros_path, Match match,
                          const LaneMatch *lanes) {
    const bool generates = !*maps && !ros_path;
    const bool on_cells =
        chosen(only, "drive") || chosen(only, "fleet") || chosen(only, "sampling") || chosen(only, "traffic");
    for (; on_cells && *maps; maps++) {
        match.scenarios = scenarios_read(*maps, &match.scenario_count);
        bench_map(basename(*maps), floor_read_moving_ai(*maps), &match, only);
        free(match.scenarios);
    }
    if (on_cells && generates) {
        bench_map("A generated warehouse", floor_warehouse(20, 40, 2), &match, only);
    }
    if (only ? chosen(only, "pallet") : generates || ros_path) {
        bench_pallets(ros_path, false, match.seed);
    }
    if (only && chosen(only, "zoned")) {
        bench_pallets(ros_path, true, match.seed);
    }
    if (only ? chosen(only, "lanes") : generates) {
        bench_lane_delta(lanes, match.seed);
    }
    if (only ? chosen(only, "claims") : generates) {
        bench_textbook_claims(match.seed);
    }
    if (only && chosen(only, "large")) {
        bench_large_site(match.seed);
    }
}

int main(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"only", required_argument, NULL, 'o'},
                                            {"trips", required_argument, NULL, 't'},
                                            {"seed", required_argument, NULL, 's'},
                                            {"peer", required_argument, NULL, 'p'},
                                            {"ros", required_argument, NULL, 'r'},
                                            {"nodes", required_argument, NULL, 'n'},
                                            {"lane-peer", required_argument, NULL, 'l'},
                                            {"sampling-peer", required_argument, NULL, 'a'},
                                            {"transcript", required_argument, NULL, 'w'},
                                            {"vehicles", required_argument, NULL, 'v'},
                                            {0}};
    const Contender *contenders[MOST_CONTENDERS] = {&FLEETPATH, &FRESH_A_STAR};
    Match match = {.contenders = contenders, .contender_count = 2, .trips = 200, .vehicles = 1000, .seed = 1};
    LaneMatch lanes = {.baselines = {&LANE_A_STAR}, .baseline_count = 1, .node_count = 100000};
    const char *only = NULL;
    const char *ros_path = NULL;
    for (int option = 0; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == 'o' && is_workload(optarg)) {
            only = optarg;
        } else if (option == 'r') {
            ros_path = optarg;
        } else if (option == 'w') {
            transcript_open(optarg);
        } else if (option == 't') {
            match.trips = strtoul(optarg, NULL, 10);
        } else if (option == 'v' && strtoul(optarg, NULL, 10)) {
            match.vehicles = strtoul(optarg, NULL, 10);
        } else if (option == 's') {
            match.seed = strtoul(optarg, NULL, 10);
        } else if (option == 'p' && match.contender_count < MOST_CONTENDERS) {
            contenders[match.contender_count++] = load_peer(optarg, "contender");
        } else if (option == 'l' && lanes.baseline_count < MOST_CONTENDERS) {
            lanes.baselines[lanes.baseline_count++] = load_peer(optarg, "lane_contender");
        } else if (option == 'a' && match.sampling_peer_count < MOST_CONTENDERS) {
            match.sampling_peers[match.sampling_peer_count++] = load_peer(optarg, "sampling_contender");
        } else if (option == 'n' && node_count_of(optarg)) {
            lanes.node_count = node_count_of(optarg);
        } else {
            fputs(USAGE, stderr);
            return EXIT_FAILURE;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_workloads(only, argv + optind, ros_path, match, &lanes);
    return EXIT_SUCCESS;
}
