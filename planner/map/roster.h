/* Named things in order of their names: zones, stations or sources. A roster with several owners never changes. */
#pragma once

#include "planner/budget.h"
#include "planner/id.h"
#include "planner/refcount.h"

#include <stdint.h>

/* The first member of each. Immutable once it is on a roster. */
typedef struct Entry Entry;
struct Entry {
    Refcount refs;
    Id name;
    int64_t expires_ms; /* when it, or a part of it, next goes; 0 is never */
    void (*destroy)(Entry *entry);
    Budget *budget;
    size_t bytes;
};

/* NULL is an empty one. */
typedef struct {
    Refcount refs;
    size_t count, capacity;
    Entry *entries[];
} Roster;

void entry_init(Entry *entry, const Id *name, void (*destroy)(Entry *entry));

/* Takes its memory from the budget until it is destroyed. */
bool entry_charge(Entry *entry, Budget *budget, size_t bytes);
void entry_release(Entry *entry);

Roster *roster_retain(Roster *roster);
void roster_release(Roster *roster);
Entry *roster_find(const Roster *roster, const Id *name);

/* Retains `entry` in place of any of that name; NULL removes that. May replace `*roster`. False without memory. */
bool roster_put(Roster **roster, Budget *budget, const Id *name, Entry *entry);

/* The earliest `expires_ms`, or 0. */
int64_t roster_next_expiry(const Roster *roster);

/* Start with zeros. One of the two entries may be NULL. */
typedef struct {
    const Entry *before, *after;
    size_t next_before, next_after;
} RosterDifference;

bool roster_next_difference(const Roster *before, const Roster *after, RosterDifference *difference);

static inline size_t roster_count(const Roster *roster) {
    return roster ? roster->count : 0;
}

/* Of two times, either of which may be 0 for never. */
static inline int64_t expiry_first(int64_t a_ms, int64_t b_ms) {
    return a_ms && (!b_ms || a_ms < b_ms) ? a_ms : b_ms;
}
