/* What a site holds, for the files of this folder. */
#pragma once

#include "planner/site/site.h"
#include "planner/traffic/traffic.h"

struct Site {
    Fleet fleet;
    SiteListener listener;
    Traffic *traffic;
    Effects *queue;      /* in order */
    size_t in_hand;      /* how many at its head are being worked out */
    size_t strict_count; /* of those in it that no report may pass */
    size_t fleet_count;  /* of the commands that sessions may still be working on */
    size_t users;
    bool is_rehearsal;
    int64_t next_expiry_ms, traffic_deadline_ms;
    Leftovers leftovers;
    Map map;
};

/* The last of its users frees it. */
void site_release(Site *site);
