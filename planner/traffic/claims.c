#include "planner/traffic/claims.h"

enum { MOST_SQUARES = 64, MOST_LISTS = 1 << 18 };

static uint32_t large_list(const Claims *claims) {
    return claims->mask + 1 + claims->network->fixtures.count;
}

void claims_reset(Claims *claims, const Network *network, double radius) {
    claims->network = network;
    claims->used = 1;
    claims->free = 0;
    claims->scale = 1 / fmax(network->spacing, 2 * radius);
    claims->mask = 1023;
    while (claims->mask < 2 * network->spot_count && claims->mask < MOST_LISTS - 1) {
        claims->mask = claims->mask * 2 + 1;
    }
    claims->stride = (network->columns ? network->columns : (uint32_t)sqrt(claims->mask)) | 1U;
    free(claims->lists);
    claims->lists = calloc(large_list(claims) + 1, sizeof(uint32_t));
    claims->failed = !claims->lists;
}

void claims_free(Claims *claims) {
    free(claims->claims);
    free(claims->lists);
}

/* Far enough from zero that a cast rounds down. */
static int64_t square_of(const Claims *claims, double coordinate) {
    return (int64_t)(coordinate * claims->scale + 0.5 + 0x1p40);
}

/* The squares that a swath is filed under. Returns their number, or 0 if they are too many. */
static size_t list_squares(const Claims *claims, const Swath *swath, uint32_t lists[MOST_SQUARES]) {
    const Box box = swath_box(claims->network, swath);
    const int64_t first_x = square_of(claims, box.x0);
    const int64_t last_x = square_of(claims, box.x1);
    const int64_t last_y = square_of(claims, box.y1);
    size_t count = 0;
    for (int64_t y = square_of(claims, box.y0); y <= last_y; y++) {
        for (int64_t x = first_x; x <= last_x; x++) {
            if (count == MOST_SQUARES) {
                return 0;
            }
            lists[count++] = ((uint32_t)y * claims->stride + (uint32_t)x) & claims->mask;
        }
    }
    return count;
}

/* Steps through the lists of the fixtures that a swath is in. Start with zeros. */
typedef struct {
    uint32_t element, passed, list;
} FixtureList;

static bool next_fixture_list(const Claims *claims, const Swath *swath, FixtureList *at) {
    const Network *network = claims->network;
    for (; network->memberships && at->element < SWATH_ELEMENTS; at->element++, at->passed = 0) {
        const Span own = network_memberships(network, swath->elements[at->element]);
        if (at->passed < own.count) {
            at->list = claims->mask + 1 + network->memberships[own.first + at->passed++];
            return true;
        }
    }
    return false;
}

static void file_under(Claims *claims, Chain *chain, const Claim *model, uint32_t list) {
    uint32_t index = claims->free;
    if (index) {
        claims->free = claims->claims[index].older;
    } else {
        Claim *all = array_grow(claims->claims, claims->used, &claims->capacity, sizeof *all);
        if (!all) {
            claims->failed = true;
            return;
        }
        claims->claims = all;
        index = (uint32_t)claims->used++;
    }
    Claim *claim = &claims->claims[index];
    *claim = *model;
    claim->list = list;
    claim->next = claims->lists[list];
    claim->older = *chain;
    claims->claims[claim->next].prev = index;
    claims->lists[list] = *chain = index;
}

void claims_add(Claims *claims, Chain *chain, const Claim *claim) {
    if (claims->failed) {
        return;
    }
    uint32_t lists[MOST_SQUARES];
    const size_t count = list_squares(claims, &claim->swath, lists);
    for (size_t i = 0; i < count; i++) {
        file_under(claims, chain, claim, lists[i]);
    }
    if (!count) {
        file_under(claims, chain, claim, large_list(claims));
    }
    for (FixtureList at = {0}; next_fixture_list(claims, &claim->swath, &at);) {
        file_under(claims, chain, claim, at.list);
    }
}

void claims_undo(Claims *claims, Chain *chain, Chain until) {
    while (*chain != until) {
        const uint32_t index = *chain;
        Claim *claim = &claims->claims[index];
        *(claim->prev ? &claims->claims[claim->prev].next : &claims->lists[claim->list]) = claim->next;
        claims->claims[claim->next].prev = claim->prev;
        *chain = claim->older;
        claim->kind = 0;
        claim->older = claims->free;
        claims->free = index;
    }
}

typedef struct {
    const Claims *claims;
    const ClaimQuery *query;
    ClaimVisitor *visit;
    void *context;
    uint32_t kinds;
} Finder;

static inline void weigh(Finder *finder, const Claim *claim) {
    const ClaimQuery *query = finder->query;
    const Network *network = finder->claims->network;
    /* Whoever has yet to stop may still be coming into a fixture, so nobody moves on in that. */
    if (claim->kind & query->kinds && claim->owner != query->asker &&
        ((query->is_step ? swath_is_barred_by : swaths_clash)(network, query->swath, &claim->swath) ||
         (claim->kind == CLAIM_WAKE && swaths_share_fixture(network, query->swath, &claim->swath)))) {
        finder->kinds |= claim->kind;
        if (finder->visit) {
            finder->visit(finder->context, claim);
        }
    }
}

static inline void weigh_list(Finder *finder, uint32_t list) {
    const Claim *all = finder->claims->claims;
    for (uint32_t index = finder->claims->lists[list]; index; index = all[index].next) {
        weigh(finder, &all[index]);
    }
}

uint32_t claims_find(const Claims *claims, const ClaimQuery *query, ClaimVisitor *visit, void *context) {
    Finder finder = {claims, query, visit, context, 0};
    if (!claims->lists) {
        return 0;
    }
    uint32_t lists[MOST_SQUARES];
    const size_t count = list_squares(claims, query->swath, lists);
    for (size_t i = 0; i < count; i++) {
        weigh_list(&finder, lists[i]);
    }
    for (size_t i = 1; !count && i < claims->used; i++) {
        weigh(&finder, &claims->claims[i]);
    }
    weigh_list(&finder, large_list(claims));
    for (FixtureList at = {0}; next_fixture_list(claims, query->swath, &at);) {
        weigh_list(&finder, at.list);
    }
    return finder.kinds;
}
