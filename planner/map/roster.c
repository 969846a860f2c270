#include "planner/map/roster.h"

void entry_init(Entry *entry, const Id *name, void (*destroy)(Entry *entry)) {
    *entry = (Entry){.name = *name, .destroy = destroy};
    atomic_init(&entry->refs, 1);
}

bool entry_charge(Entry *entry, Budget *budget, size_t bytes) {
    if (!budget_take(budget, bytes)) {
        return false;
    }
    entry->budget = budget;
    entry->bytes += bytes;
    return true;
}

void entry_release(Entry *entry) {
    if (entry && refcount_release(&entry->refs)) {
        if (entry->budget) {
            budget_adjust(entry->budget, entry->bytes, 0);
        }
        entry->destroy(entry);
    }
}

Roster *roster_retain(Roster *roster) {
    if (roster) {
        refcount_retain(&roster->refs);
    }
    return roster;
}

void roster_release(Roster *roster) {
    if (roster && refcount_release(&roster->refs)) {
        for (size_t i = 0; i < roster->count; i++) {
            entry_release(roster->entries[i]);
        }
        budget_free(roster);
    }
}

static size_t first_not_before(const Roster *roster, const Id *name) {
    size_t low = 0;
    for (size_t high = roster_count(roster); low < high;) {
        const size_t middle = (low + high) / 2;
        if (strcmp(roster->entries[middle]->name.text, name->text) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Entry *roster_find(const Roster *roster, const Id *name) {
    const size_t at = first_not_before(roster, name);
    return at < roster_count(roster) && id_equal(&roster->entries[at]->name, name) ? roster->entries[at] : NULL;
}

/* With room for one more. */
static Roster *own(Roster **slot, Budget *budget) {
    Roster *shared = *slot;
    const size_t count = roster_count(shared);
    if (shared && count < shared->capacity && !refcount_is_shared(&shared->refs)) {
        return shared;
    }
    const size_t capacity = count + count / 4 + 4;
    Roster *copy = budget_allocate(budget, sizeof *copy + capacity * sizeof(Entry *));
    if (copy) {
        atomic_init(&copy->refs, 1);
        copy->count = count;
        copy->capacity = capacity;
        for (size_t i = 0; i < count; i++) {
            copy->entries[i] = shared->entries[i];
            refcount_retain(&copy->entries[i]->refs);
        }
        *slot = copy;
        roster_release(shared);
    }
    return copy;
}

bool roster_put(Roster **roster, Budget *budget, const Id *name, Entry *entry) {
    Entry *old = roster_find(*roster, name);
    if (old == entry) {
        return true;
    }
    Roster *own_roster = own(roster, budget);
    if (!own_roster) {
        return false;
    }
    const size_t at = first_not_before(own_roster, name);
    const size_t removed = old != NULL;
    const size_t added = entry != NULL;
    Entry **entries = own_roster->entries;
    memmove(&entries[at + added], &entries[at + removed], (own_roster->count - at - removed) * sizeof(Entry *));
    own_roster->count += added - removed;
    if (entry) {
        refcount_retain(&entry->refs);
        entries[at] = entry;
    }
    entry_release(old);
    return true;
}

int64_t roster_next_expiry(const Roster *roster) {
    int64_t first_ms = 0;
    for (size_t i = 0; i < roster_count(roster); i++) {
        first_ms = expiry_first(first_ms, roster->entries[i]->expires_ms);
    }
    return first_ms;
}

bool roster_next_difference(const Roster *before, const Roster *after, RosterDifference *difference) {
    while (before != after) {
        const Entry *old =
            difference->next_before < roster_count(before) ? before->entries[difference->next_before] : NULL;
        const Entry *new = difference->next_after < roster_count(after) ? after->entries[difference->next_after] : NULL;
        const int order = old && new &&old != new ? strcmp(old->name.text, new->name.text) : 0;
        difference->before = order > 0 ? NULL : old;
        difference->after = order < 0 ? NULL : new;
        difference->next_before += difference->before != NULL;
        difference->next_after += difference->after != NULL;
        if (old != new || !old) {
            return old != new;
        }
    }
    return false;
}
