/* The planner's front door: one map with its fleet, changed by commands alone. Home thread only.
 *
 * site_apply starts a command. The host then runs its jobs, on any threads, and delivers the finished effects.
 * site_execute does all that on the calling thread. */
#pragma once

#include "planner/ask/question.h"
#include "planner/map/edit.h"
#include "planner/map/survey.h"

typedef struct Site Site;

typedef enum {
    COMMAND_DELTA,
    COMMAND_REPLACE,
    COMMAND_ENTRY, /* puts or deletes a zone or a station */
    COMMAND_TRAFFIC,
    COMMAND_EXPIRE, /* also notices the vehicles that have been silent for too long */
    COMMAND_REPORT,
    COMMAND_READ_ROUTES,
    COMMAND_READ_MAP,
    COMMAND_PLAN, /* of one report, on the map as its delta would leave it */
    COMMAND_MATRIX,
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
    int64_t now_ms; /* on the clock that ends are set by */
    Wishes wishes;
    Expectation expectation; /* for a change of the map */
    bool dry_run;            /* likewise: it is answered from a copy of the site */
    Delta delta;             /* COMMAND_DELTA */
    Survey survey;           /* COMMAND_REPLACE */
    GridRoster roster;       /* COMMAND_ENTRY, like the next two */
    Id name;
    Entry *entry;          /* NULL deletes */
    TrafficChange traffic; /* COMMAND_TRAFFIC */
    Report *reports;       /* COMMAND_REPORT */
    size_t report_count;
    Question question; /* COMMAND_PLAN and COMMAND_MATRIX */
} Command;

typedef struct Effects Effects;
typedef void EffectsReady(Effects *effects);

struct Effects {
    Status status;
    Fault fault;
    Grid *grid; /* the map as the command left it */
    uint64_t version;
    size_t sessions;
    uint64_t changed, walls_kept;
    Batch batch;        /* an answer for each report, each session read, or each session that a change woke */
    Findings *findings; /* of a question, with a status of its own */

    /* The site's own. */
    Site *site, *rehearsal;
    const Command *command;
    Wishes wishes;
    Body *bodies;
    size_t body_count;
    EffectsReady *ready;
    Job job;
    GridUpdate update;
    bool is_with_fleet; /* sessions may still be working on it */
    Effects *prev, *next;
};

typedef struct {
    FleetListener fleet;
    /* Optional, with the fleet's context. `before` is NULL if the version stays, and only an end has moved. */
    void (*map_changed)(void *context, const Map *map, const Grid *before, const Command *cause);
    /* Optional, likewise: site_next_expiry may be earlier than it was. */
    void (*rescheduled)(void *context);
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

/* When COMMAND_EXPIRE next has work, or 0. */
int64_t site_next_expiry(const Site *site);

/* Frees what a command owns when its parts came from malloc. */
void command_free(Command *command);

const Map *site_map(const Site *site);
Fleet *site_fleet(Site *site);
