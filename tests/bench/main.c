#include "tests/bench/workloads.h"

#include <dlfcn.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONTENDERS = 8 };

static const char USAGE[] =
    "Usage: bench [--only drive|fleet|claims] [--trips N] [--seed N] [--peer LIBRARY]... [MAP]...\n"
    "Each MAP is a Moving AI file, driven by its .scen file if it has one. With none, it makes a warehouse.\n";

static const Contender *load_peer(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    const Contender *peer = library ? dlsym(library, "contender") : NULL;
    if (!peer) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return peer;
}

static bool chosen(const char *only, const char *workload) {
    return !only || strcmp(only, workload) == 0;
}

static void bench_map(const char *name, Floor floor, const Match *match, const char *only) {
    printf("%s, %d x %d\n", name, floor.width, floor.height);
    if (chosen(only, "drive")) {
        bench_drives(&floor, match);
    }
    if (chosen(only, "fleet")) {
        bench_fleet_delta(&floor, match->seed);
    }
    floor_free(&floor);
}

int main(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"only", required_argument, NULL, 'o'},
                                            {"trips", required_argument, NULL, 't'},
                                            {"seed", required_argument, NULL, 's'},
                                            {"peer", required_argument, NULL, 'p'},
                                            {0}};
    const Contender *contenders[MOST_CONTENDERS] = {&FLEETPATH, &FRESH_A_STAR};
    Match match = {.contenders = contenders, .contender_count = 2, .trips = 200, .seed = 1};
    const char *only = NULL;
    for (int option = 0; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == 'o' && (chosen(optarg, "drive") || chosen(optarg, "fleet") || chosen(optarg, "claims"))) {
            only = optarg;
        } else if (option == 't') {
            match.trips = strtoul(optarg, NULL, 10);
        } else if (option == 's') {
            match.seed = strtoul(optarg, NULL, 10);
        } else if (option == 'p' && match.contender_count < MOST_CONTENDERS) {
            contenders[match.contender_count++] = load_peer(optarg);
        } else {
            fputs(USAGE, stderr);
            return EXIT_FAILURE;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = optind; i < argc; i++) {
        match.scenarios = scenarios_read(argv[i], &match.scenario_count);
        bench_map(basename(argv[i]), floor_read_moving_ai(argv[i]), &match, only);
        free(match.scenarios);
    }
    if (optind == argc && (!only || !chosen(only, "claims"))) {
        bench_map("A generated warehouse", floor_warehouse(20, 40, 2), &match, only);
    }
    if (only ? chosen(only, "claims") : optind == argc) {
        bench_textbook_claims(match.seed);
    }
    return EXIT_SUCCESS;
}
