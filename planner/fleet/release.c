#include "planner/fleet/release.h"

Itinerary *itinerary_new(uint32_t count) {
    Itinerary *itinerary = malloc(sizeof *itinerary + count * sizeof(Milestone));
    if (itinerary) {
        atomic_init(&itinerary->refs, 1);
        itinerary->count = count;
    }
    return itinerary;
}

Itinerary *itinerary_retain(Itinerary *itinerary) {
    refcount_retain(&itinerary->refs);
    return itinerary;
}

void itinerary_release(Itinerary *itinerary) {
    if (itinerary && refcount_release(&itinerary->refs)) {
        free(itinerary);
    }
}

Release *release_new(const Holding *holding, size_t name_bytes) {
    Release *release = malloc(sizeof *release + holding->wake_count * sizeof(Swath) + name_bytes);
    if (!release) {
        return NULL;
    }
    *release = (Release){.holding = *holding};
    atomic_init(&release->refs, 1);
    itinerary_retain(holding->itinerary);
    release->holding.wake = release->memory;
    for (uint32_t i = 0; holding->wake && i < holding->wake_count; i++) {
        release->memory[i] = holding->wake[i];
    }
    return release;
}

Release *release_retain(Release *release) {
    if (release) {
        refcount_retain(&release->refs);
    }
    return release;
}

void release_drop(Release *release) {
    if (release && refcount_release(&release->refs)) {
        itinerary_release(release->holding.itinerary);
        free(release);
    }
}
