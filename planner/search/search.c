/* D* Lite in its optimised form (Koenig and Likhachev, "D* Lite", AAAI 2002), with ties broken as in Likhachev and
 * Koenig, "A Generalized Framework for Lifelong Planning A* Search" (ICAPS 2005): underconsistent nodes first, then the
 * larger g. It departs from the papers in two ways.
 *
 * A node is one word: a value, and a mark that says whether the value is its g, its rhs or both. An underconsistent
 * node's rhs is computed once, when it leaves the queue, and not each time that it loses a parent.
 *
 * Rises are found, not told. The invariant is only that value(u) <= cost(u, w) + g(w) for every edge. So when the queue
 * has nothing below the target's key, the target's value is a lower bound on the true cost. Walking the way down to a
 * root either proves that bound, or meets a node whose value no edge supports. That node and the unsupported nodes
 * around it become underconsistent, and the search goes on. An obstacle that no cheapest way meets costs nothing. */
#include "planner/search/search.h"

#include "planner/array.h"
#include "planner/search/pages.h"
#include "planner/search/queue.h"

/* A word is value << 2 | mark. PAGES_BLANK is a consistent node at COST_INFINITE. */
typedef enum {
    MARK_OPEN,       /* overconsistent: the value is rhs, and g is infinite */
    MARK_OPEN_STALE, /* the same, but rhs may have risen */
    MARK_SUSPECT,    /* perhaps underconsistent: the value is g, and rhs may have risen */
    MARK_CONSISTENT,
} Mark;
enum { MARK_BITS = 2, MARK_MASK = 3, MARK_HAS_G = 2 };

/* A rank's high half orders equal keys: suspects from the roots outwards, then open nodes from the targets inwards. */
#define TIE_FIRST_OPEN UINT32_C(0x80000000)
enum { TIE_COARSENESS = 16 };

/* Dead entries are dropped when the queue has grown to this many times its live ones, and is not small. */
enum { QUEUE_GROWTH = 3, SMALL_QUEUE = 256 };

/* Steps straight on, and entries filed, for each unit of work. */
enum { LIGHT_STEPS = 8 };

/* For each entry of a capped queue. */
enum { SORTING_WORK = 3 };

typedef struct {
    Beacon beacon;
    Cost entry;
} PlacedTerminal;

typedef struct {
    PlacedTerminal *items;
    size_t count;
} Terminals;

struct Search {
    Pages pages;
    Queue queue; /* every inconsistent node has an entry at or below its key; entries of consistent nodes are dead */
    EdgeSide to_parents, to_children;
    Terminals roots, targets;
    Cost key_offset;   /* the paper's km */
    size_t compact_at; /* 0 until the first question is over */
    uint32_t filing;   /* what is left of the bucket that was last opened */
    bool planted, has_dropped;
    Node *doubts; /* unsupported nodes whose neighbours are still to be checked */
    size_t doubt_count, doubt_capacity;
    Edge *legs; /* the walk from a target, while it is under way or complete */
    size_t leg_count, leg_capacity;
    Cost cost;
    uint64_t expansions;
    Edge *parents, *children; /* scratch */
    Edge scratch[];
};

static inline uint64_t word_of(Cost value, Mark mark) {
    return value << MARK_BITS | mark;
}

static inline Cost value_of(uint64_t word) {
    return word >> MARK_BITS;
}

static inline Mark mark_of(uint64_t word) {
    return (Mark)(word & MARK_MASK);
}

static inline Cost g_of(uint64_t word) {
    return word & MARK_HAS_G ? value_of(word) : COST_INFINITE;
}

static inline uint64_t read_word(const Search *search, Node node) {
    return *pages_word(&search->pages, node);
}

static inline Cost heuristic(const Search *search, const Space *space, Node node) {
    Cost least = COST_INFINITE;
    for (size_t i = 0; i < search->targets.count; i++) {
        const PlacedTerminal *target = &search->targets.items[i];
        least = cost_min(least, target->entry + space->estimate(space, &target->beacon, search->to_parents, node));
    }
    return least;
}

static inline HeapEntry entry_for(const Search *search, const Space *space, Node node, Cost value, bool suspect) {
    const Cost h = heuristic(search, space, node);
    const uint64_t distance = cost_min(h >> TIE_COARSENESS, TIE_FIRST_OPEN - 1);
    const uint64_t tie = suspect ? TIE_FIRST_OPEN - 1 - distance : TIE_FIRST_OPEN + distance;
    return (HeapEntry){.key = value + h + search->key_offset, .rank = tie << 32U | node};
}

static inline bool entry_is_suspect(HeapEntry entry) {
    return entry.rank >> 32U < TIE_FIRST_OPEN;
}

__attribute__((always_inline)) static inline void enqueue(Search *search, const Space *space, Node node, Cost value,
                                                          bool suspect) {
    queue_push(&search->queue, entry_for(search, space, node, value, suspect));
}

/* Leaves one entry, with a fresh key, for each inconsistent node. */
static bool compact_queue(Search *search, const Space *space) {
    Queue *queue = &search->queue;
    if (!queue_reserve(queue, queue->heap.count)) {
        return false;
    }
    /* A node that is kept is marked consistent for now, which hides it from its duplicates. */
    uint32_t by_mark[MARK_CONSISTENT] = {0};
    for (uint32_t all = queue_take_all(queue); all || search->filing;) {
        const Node node = queue_list_take(queue, all ? &all : &search->filing);
        uint64_t *word = pages_word(&search->pages, node);
        if (mark_of(*word) != MARK_CONSISTENT) {
            queue_list_add(queue, &by_mark[mark_of(*word)], node);
            *word |= MARK_CONSISTENT;
        }
    }
    search->key_offset = 0;
    for (Mark mark = MARK_OPEN; mark < MARK_CONSISTENT; mark++) {
        while (by_mark[mark]) {
            const Node node = queue_list_take(queue, &by_mark[mark]);
            uint64_t *word = pages_word(&search->pages, node);
            *word = word_of(value_of(*word), mark);
            enqueue(search, space, node, value_of(*word), mark == MARK_SUSPECT);
        }
    }
    return true;
}

/* Makes room for one node and all its neighbours, or one round of filing. */
static inline bool reserve(Search *search, const Space *space) {
    return queue_reserve(&search->queue, space->max_degree + LIGHT_STEPS);
}

static inline void file_entries(Search *search, const Space *space) {
    for (size_t i = 0; i < LIGHT_STEPS && search->filing; i++) {
        const Node node = queue_list_take(&search->queue, &search->filing);
        const uint64_t word = read_word(search, node);
        if (mark_of(word) != MARK_CONSISTENT) {
            enqueue(search, space, node, value_of(word), mark_of(word) != MARK_OPEN);
        }
    }
}

static Cost root_entry(const Search *search, Node node) {
    Cost least = COST_INFINITE;
    for (size_t i = 0; i < search->roots.count; i++) {
        if (search->roots.items[i].beacon.node == node) {
            least = cost_min(least, search->roots.items[i].entry);
        }
    }
    return least;
}

static Cost compute_rhs(const Search *search, const Space *space, Node node) {
    const Edge *parents = search->parents;
    const uint32_t count = space->edges(space, node, search->to_parents, search->parents);
    Cost least = root_entry(search, node);
    for (uint32_t i = 0; i < count; i++) {
        least = cost_min(least, parents[i].cost + g_of(read_word(search, parents[i].node)));
    }
    return least;
}

static inline bool offer(Search *search, const Space *space, Node node, Cost value) {
    uint64_t *word = pages_touch(&search->pages, node);
    if (word && value < value_of(*word) && !(space->is_hasty && g_of(*word) < COST_INFINITE)) {
        *word = word_of(value, MARK_OPEN);
        enqueue(search, space, node, value, false);
    }
    return word != NULL;
}

/* Which neighbours gain is hard to predict, so they are picked out first, without a branch or a store. */
static inline bool lower_children(Search *search, const Space *space, Node node, Cost g) {
    const Edge *children = search->children;
    const uint32_t count = space->edges(space, node, search->to_children, search->children);
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t gaining = 0;
        for (uint32_t i = count - first < 32 ? count : first + 32; i-- > first;) {
            gaining = gaining * 2 + (g + children[i].cost < value_of(read_word(search, children[i].node)));
        }
        for (; gaining; gaining &= gaining - 1) {
            const Edge *child = &children[first + (uint32_t)__builtin_ctz(gaining)];
            if (!offer(search, space, child->node, g + child->cost)) {
                return false;
            }
        }
    }
    return true;
}

static void suspect_children(Search *search, const Space *space, Node node, Cost old_g) {
    const Edge *children = search->children;
    const uint32_t count = space->edges(space, node, search->to_children, search->children);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *word = pages_word(&search->pages, children[i].node);
        const Cost value = old_g + children[i].cost;
        if (value_of(*word) != value) {
            continue;
        }
        if (mark_of(*word) == MARK_CONSISTENT) {
            *word = word_of(value, MARK_SUSPECT);
            enqueue(search, space, children[i].node, value, true);
        } else if (mark_of(*word) == MARK_OPEN) {
            *word = word_of(value, MARK_OPEN_STALE);
        }
    }
}

static void observe(const Space *space, const SearchOptions *options, Node node, SearchStep step) {
    step.place = space->place(space, node);
    options->observer(options->context, &step);
}

/* Handles the queue's first entry. */
static inline bool expand(Search *search, const Space *space, const SearchOptions *options) {
    const HeapEntry top = search->queue.heap.entries[0];
    const Node node = (Node)top.rank;
    uint64_t *word = pages_word(&search->pages, node);
    const Mark mark = mark_of(*word);
    const Cost value = value_of(*word);
    heap_pop(&search->queue.heap);
    if (mark == MARK_CONSISTENT) {
        return true;
    }
    const HeapEntry fresh = entry_for(search, space, node, value, mark != MARK_OPEN);
    if (top.key < fresh.key) {
        queue_push(&search->queue, fresh);
        return true;
    }
    const Cost rhs = mark == MARK_OPEN ? value : compute_rhs(search, space, node);
    if (options->observer) {
        observe(
            space, options, node,
            (SearchStep){
                .g = g_of(*word), .rhs = rhs, .key = fresh.key, .expands = (rhs == value) != (mark == MARK_SUSPECT)});
    }
    if (rhs == value) {
        *word = word_of(value, MARK_CONSISTENT);
        search->expansions += mark != MARK_SUSPECT;
        return mark == MARK_SUSPECT || lower_children(search, space, node, value);
    }
    *word = PAGES_BLANK;
    if (mark == MARK_SUSPECT) {
        search->expansions++;
        suspect_children(search, space, node, value);
    }
    return offer(search, space, node, rhs);
}

/* Queues a node that no edge supports, ahead of the open nodes of its key. */
static bool doubt(Search *search, const Space *space, Node node) {
    Node *doubts = array_grow(search->doubts, search->doubt_count, &search->doubt_capacity, sizeof *doubts);
    if (!doubts) {
        return false;
    }
    search->doubts = doubts;
    doubts[search->doubt_count++] = node;
    uint64_t *word = pages_word(&search->pages, node);
    *word = word_of(value_of(*word), *word & MARK_HAS_G ? MARK_SUSPECT : MARK_OPEN_STALE);
    enqueue(search, space, node, value_of(*word), true);
    return true;
}

/* Follows the rim of an obstacle, so that one repair takes in all of it. */
static bool spread_doubt(Search *search, const Space *space) {
    const Node node = search->doubts[--search->doubt_count];
    const uint32_t count = space->edges(space, node, search->to_children, search->children);
    for (uint32_t i = 0; i < count; i++) {
        const Node near = search->children[i].node;
        const uint64_t word = read_word(search, near);
        const bool trusted = word != PAGES_BLANK && (mark_of(word) == MARK_CONSISTENT || mark_of(word) == MARK_OPEN);
        if (trusted && compute_rhs(search, space, near) > value_of(word) && !doubt(search, space, near)) {
            return false;
        }
    }
    return true;
}

static bool add_leg(Search *search, Edge edge) {
    Edge *legs = array_grow(search->legs, search->leg_count, &search->leg_capacity, sizeof *legs);
    if (legs) {
        search->legs = legs;
        legs[search->leg_count++] = edge;
    }
    return legs != NULL;
}

static inline bool supports(const Search *search, Cost value, Edge edge) {
    return edge.cost + g_of(read_word(search, edge.node)) == value;
}

/* Lengthens the leg while the nodes' values allow, up to a point. False if it must end where it is now. */
static bool walk_straight(const Search *search, const Space *space, Edge *leg) {
    Edge ahead[LIGHT_STEPS];
    const uint32_t count = space->straight_on(space, *leg, search->to_parents, ahead, LIGHT_STEPS);
    Cost value = value_of(read_word(search, leg->node));
    uint32_t taken = 0;
    for (; taken < count && supports(search, value, ahead[taken]); taken++) {
        value -= ahead[taken].cost;
        *leg = (Edge){ahead[taken].node, leg->heading, leg->cost + ahead[taken].cost};
    }
    return taken == LIGHT_STEPS;
}

/* Goes on from the end of the legs towards a root: straight on if possible, since vehicles slow down for turns. */
static SearchResult walk(Search *search, const Space *space) {
    Edge *last = &search->legs[search->leg_count - 1];
    if (search->leg_count > 1 && walk_straight(search, space, last)) {
        return SEARCH_PAUSED;
    }
    const Node node = last->node;
    const Cost value = value_of(read_word(search, node));
    if (value == root_entry(search, node)) {
        return SEARCH_FOUND;
    }
    const uint32_t count = space->edges(space, node, search->to_parents, search->parents);
    for (uint32_t i = 0; i < count; i++) {
        if (supports(search, value, search->parents[i])) {
            return add_leg(search, search->parents[i]) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
        }
    }
    search->leg_count = 0;
    return doubt(search, space, node) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

static inline const PlacedTerminal *best_target(const Search *search, Cost *bound) {
    const PlacedTerminal *best = NULL;
    for (size_t i = 0; i < search->targets.count; i++) {
        const PlacedTerminal *target = &search->targets.items[i];
        const Cost cost = target->entry + value_of(read_word(search, target->beacon.node));
        if (cost < *bound) {
            *bound = cost;
            best = target;
        }
    }
    return best;
}

static int by_urgency(const void *a, const void *b) {
    return (int)heap_entry_before(*(const HeapEntry *)b, *(const HeapEntry *)a) -
           (int)heap_entry_before(*(const HeapEntry *)a, *(const HeapEntry *)b);
}

/* A capped queue keeps every entry in its heap, and a sorted heap is still one. */
static void keep_to_cap(Search *search, const Space *space, size_t cap) {
    Queue *queue = &search->queue;
    if (queue->first_bucket < UINT64_MAX) {
        search->filing = queue_take_all(queue);
        queue->first_bucket = UINT64_MAX;
    }
    if (queue->heap.count <= cap) {
        return;
    }
    qsort(queue->heap.entries, queue->heap.count, sizeof(HeapEntry), by_urgency);
    size_t kept = 0;
    for (const HeapEntry *entry = queue->heap.entries; entry < queue->heap.entries + queue->heap.count; entry++) {
        const Node node = (Node)entry->rank;
        uint64_t *word = pages_word(&search->pages, node);
        const bool is_live =
            mark_of(*word) == MARK_OPEN && entry_for(search, space, node, value_of(*word), false).key == entry->key;
        if (is_live && kept < cap - cap / 4) {
            queue->heap.entries[kept++] = *entry;
        } else if (is_live) {
            *word = PAGES_BLANK;
            search->has_dropped = true;
        }
    }
    queue->heap.count = kept;
}

static inline SearchResult advance(Search *search, const Space *space, const SearchOptions *options) {
    if (!reserve(search, space)) {
        return SEARCH_NO_MEMORY;
    }
    if (search->leg_count) {
        return walk(search, space);
    }
    if (search->doubt_count) {
        return spread_doubt(search, space) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
    }
    Cost bound = options->ceiling;
    const PlacedTerminal *target = best_target(search, &bound);
    const Cost limit = bound + search->key_offset;
    if (!search->filing && !search->queue.heap.count) {
        search->filing = queue_open_bucket(&search->queue, limit);
    }
    if (search->filing) {
        file_entries(search, space);
        return SEARCH_PAUSED;
    }
    if (search->queue.heap.count) {
        const HeapEntry top = search->queue.heap.entries[0];
        if (top.key < limit || (top.key == limit && target && entry_is_suspect(top))) {
            const bool expanded = expand(search, space, options);
            heap_settle(&search->queue.heap);
            return expanded ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
        }
    }
    if (!target) {
        return SEARCH_NO_BETTER;
    }
    search->cost = bound;
    return add_leg(search, (Edge){target->beacon.node, UINT32_MAX, target->entry}) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

SearchResult search_run(Search *search, const Space *space, const SearchOptions *options, int64_t *work) {
    SearchResult result = SEARCH_PAUSED;
    int64_t left = *work;
    for (; result == SEARCH_PAUSED && left > 0; left--) {
        if (options->queue_cap && !search->leg_count) {
            left -= search->queue.heap.count > options->queue_cap ? (int64_t)options->queue_cap * SORTING_WORK : 0;
            if (!queue_reserve(&search->queue, search->queue.heap.count)) {
                return SEARCH_NO_MEMORY;
            }
            keep_to_cap(search, space, options->queue_cap);
        }
        result = advance(search, space, options);
    }
    *work = left;
    return result;
}

bool search_lower(Search *search, const Space *space, Node node) {
    const Cost g = g_of(read_word(search, node));
    return g == COST_INFINITE || (reserve(search, space) && lower_children(search, space, node, g));
}

static bool terminals_set(Terminals *terminals, const Space *space, const Terminal *items, size_t count) {
    PlacedTerminal *copy =
        count <= terminals->count ? terminals->items : realloc(terminals->items, count * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = (PlacedTerminal){{items[i].node, space->place(space, items[i].node)}, items[i].entry};
    }
    if (copy) {
        *terminals = (Terminals){copy, count};
    }
    return copy != NULL;
}

static bool plant_roots(Search *search, const Space *space) {
    for (size_t i = 0; i < search->roots.count; i++) {
        const PlacedTerminal root = search->roots.items[i];
        if (!reserve(search, space) || !offer(search, space, root.beacon.node, root.entry)) {
            return false;
        }
    }
    search->planted = true;
    return true;
}

static bool keep_queue_small(Search *search, const Space *space) {
    const Queue *queue = &search->queue;
    const bool overgrown = search->compact_at && queue->link_count + queue->heap.count > search->compact_at;
    if ((overgrown || search->key_offset > COST_INFINITE / 2) && !compact_queue(search, space)) {
        return false;
    }
    if (overgrown || !search->compact_at) {
        search->compact_at = (queue->link_count + queue->heap.count) * QUEUE_GROWTH + SMALL_QUEUE;
    }
    return true;
}

bool search_aim(Search *search, const Space *space, const Terminal *targets, size_t count) {
    /* No node's heuristic falls by more than this, so the keys in the queue stay lower bounds. */
    Cost largest_fall = 0;
    for (size_t i = 0; search->planted && i < count; i++) {
        const Cost before = heuristic(search, space, targets[i].node);
        if (before > targets[i].entry + largest_fall) {
            largest_fall = before - targets[i].entry;
        }
    }
    if (!terminals_set(&search->targets, space, targets, count)) {
        return false;
    }
    search->key_offset += largest_fall;
    search->leg_count = 0;
    return search->planted ? keep_queue_small(search, space) : plant_roots(search, space);
}

Search *search_new(const Space *space, SearchDirection direction, const Terminal *roots, size_t root_count) {
    Search *search = calloc(1, sizeof *search + 2 * sizeof(Edge) * space->max_degree);
    if (!search) {
        return NULL;
    }
    search->to_parents = direction == SEARCH_BACKWARD ? EDGES_OUT : EDGES_IN;
    search->to_children = direction == SEARCH_BACKWARD ? EDGES_IN : EDGES_OUT;
    search->parents = search->scratch;
    search->children = search->parents + space->max_degree;
    if (!pages_init(&search->pages, space->last_node) || !terminals_set(&search->roots, space, roots, root_count)) {
        search_free(search);
        return NULL;
    }
    return search;
}

void search_free(Search *search) {
    if (search) {
        pages_free(&search->pages);
        queue_free(&search->queue);
        free(search->roots.items);
        free(search->targets.items);
        free(search->doubts);
        free(search->legs);
        free(search);
    }
}

const Edge *search_legs(const Search *search, size_t *count) {
    *count = search->leg_count;
    return search->legs;
}

void search_turn_round(Search *search) {
    Edge *legs = search->legs;
    const Edge root = {legs[search->leg_count - 1].node, UINT32_MAX,
                       root_entry(search, legs[search->leg_count - 1].node)};
    for (size_t i = search->leg_count; i-- > 1;) {
        legs[i].node = legs[i - 1].node;
    }
    for (size_t i = 1, k = search->leg_count - 1; i < k; i++, k--) {
        const Edge leg = legs[i];
        legs[i] = legs[k];
        legs[k] = leg;
    }
    legs[0] = root;
}

bool search_has_dropped(const Search *search) {
    return search->has_dropped;
}

Cost search_cost(const Search *search) {
    return search->cost;
}

Cost search_value(const Search *search, Node node) {
    return value_of(read_word(search, node));
}

bool search_has_reached(const Search *search, Node node) {
    return read_word(search, node) != PAGES_BLANK;
}

bool search_next_node(const Search *search, const Space *space, uint64_t *node) {
    return pages_next(&search->pages, node, space->last_node);
}

bool search_has_page(const Search *search, Node node) {
    return pages_find(&search->pages, node) != &pages_blank_page;
}

uint64_t search_expansions(const Search *search) {
    return search->expansions;
}

size_t search_bytes(const Search *search) {
    return sizeof *search + search->pages.bytes + queue_bytes(&search->queue) + search->doubt_capacity * sizeof(Node) +
           search->leg_capacity * sizeof(Edge);
}
