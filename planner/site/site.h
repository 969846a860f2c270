/* The planner's front door: one map with its fleet, changed by commands alone. Home thread only.
 *
 * site_apply starts a command. The host then runs its jobs, on any threads, and delivers the finished effects.
 * site_execute does all that on the calling thread. */
#pragma once

#include "planner/fleet/fleet.h"
#include "planner/map/edit.h"

typedef struct Site Site;

typedef enum {
    COMMAND_DELTA,
    COMMAND_REPLACE,
    COMMAND_REPORT,
    COMMAND_READ_ROUTES,
    COMMAND_READ_MAP,
} CommandKind;

enum { COMMAND_MAX_EXPECTED = 8 };

/* A condition on a change: the map exists, at any version or at one of these. Zero is no condition. */
typedef struct {
    bool required, any_version;
    size_t count;
    uint64_t versions[COMMAND_MAX_EXPECTED];
} Expectation;

bool expectation_holds(const Expectation *expectation, uint64_t version);

/* Borrowed, with all that it points to, until its effects are finished. */
typedef struct {
    CommandKind kind;
    Delta delta;             /* COMMAND_DELTA */
    Grid *upload;            /* COMMAND_REPLACE */
    Expectation expectation; /* both of those */
    Report *reports;         /* COMMAND_REPORT */
    size_t report_count;
    uint64_t since; /* COMMAND_READ_ROUTES: routes are news if they changed at this version or later */
} Command;

typedef struct Effects Effects;
typedef void EffectsReady(Effects *effects);

struct Effects {
    Status status;
    DeltaIndex fault; /* with STATUS_OFF_MAP */
    Grid *grid;       /* the map as the command left it */
    uint64_t version;
    size_t sessions;
    uint64_t changed, walls_kept;
    Batch batch; /* an answer for each report, each session read, or each session that a change woke */

    /* The site's own. */
    Site *site;
    const Command *command;
    EffectsReady *ready;
    Job job;
    GridUpdate update;
    Effects *prev, *next;
};

typedef struct {
    FleetListener fleet;
    /* Optional, with the fleet's context. */
    void (*map_changed)(void *context, const Map *map, const Command *cause);
} SiteListener;

typedef struct {
    uint64_t version;        /* of the first map */
    uint64_t revision_floor; /* every route's revision will be above this */
    SiteListener listener;
} SiteOptions;

/* Retains the grid, which is finished. NULL without memory. */
Site *site_new(Host *host, Grid *grid, const SiteOptions *options);

/* Ends the commands under way with STATUS_CLOSED, and silences the listener. It is freed with its last effects. */
void site_close(Site *site);

/* `effects` must stay where it is until effects_free, which may follow once it is delivered. `ready` is optional. */
void site_apply(Site *site, const Command *command, Effects *effects, EffectsReady *ready);

/* Delivers the effects of one finished command. False if there is none. */
bool host_deliver(Host *host);

void site_execute(Site *site, const Command *command, Effects *effects);
void effects_free(Effects *effects);

/* Frees what a command owns when its parts came from malloc. */
void command_free(Command *command);

const Map *site_map(const Site *site);
Fleet *site_fleet(Site *site);
