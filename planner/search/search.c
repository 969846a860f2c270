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

#include "planner/search/pages.h"
#include "planner/search/queue.h"

#include <string.h>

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

/* Below this many entries, dropping dead ones is not worth a pass. */
enum { SMALL_QUEUE = 256 };

typedef struct {
    Terminal *items;
    size_t count;
} Terminals;

struct Search {
    Pages pages;
    Queue queue; /* every inconsistent node has an entry at or below its key; entries of consistent nodes are dead */
    EdgeSide to_parents, to_children;
    Terminals roots, targets;
    Cost key_offset; /* the paper's km */
    bool planted;
    Node *doubts; /* unsupported nodes whose neighbours are still to be checked */
    size_t doubt_count, doubt_capacity;
    Edge *legs; /* the walk from a target, while it is under way or complete */
    size_t leg_count, leg_capacity;
    Cost cost;
    uint64_t expansions;
    Edge *parents, *children; /* scratch */
    Edge scratch[];
};

/* The page of the node in hand, in which most of its neighbours lie too. */
typedef struct {
    Node node;
    uint64_t *page;
} Focus;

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

static inline uint64_t *word_in(uint64_t *page, Node node) {
    return &page[node % NODE_PAGE_SIZE];
}

static inline Focus focus_on(const Search *search, Node node) {
    return (Focus){node, pages_find(&search->pages, node)};
}

static inline bool shares_page(Focus focus, Node node) {
    return (focus.node ^ node) < NODE_PAGE_SIZE;
}

static inline uint64_t *page_near(const Search *search, Focus focus, Node node) {
    return shares_page(focus, node) ? focus.page : pages_find(&search->pages, node);
}

static inline uint64_t read_near(const Search *search, Focus focus, Node node) {
    uint64_t *page = page_near(search, focus, node);
    return page ? *word_in(page, node) : PAGES_BLANK;
}

static inline uint64_t read_word(const Search *search, Node node) {
    return read_near(search, focus_on(search, node), node);
}

static inline Cost heuristic(const Search *search, const Space *space, Node node) {
    Cost least = COST_INFINITE;
    for (size_t i = 0; i < search->targets.count; i++) {
        const Terminal target = search->targets.items[i];
        const Cost between = search->to_parents == EDGES_OUT ? space->estimate(space, target.node, node)
                                                             : space->estimate(space, node, target.node);
        least = cost_min(least, target.entry + between);
    }
    return least;
}

static inline QueueEntry entry_for(const Search *search, const Space *space, Node node, Cost value, bool suspect) {
    const Cost h = heuristic(search, space, node);
    const uint64_t distance = cost_min(h >> TIE_COARSENESS, TIE_FIRST_OPEN - 1);
    const uint64_t tie = suspect ? TIE_FIRST_OPEN - 1 - distance : TIE_FIRST_OPEN + distance;
    return (QueueEntry){.key = value + h + search->key_offset, .rank = tie << 32U | node};
}

static inline bool entry_is_suspect(QueueEntry entry) {
    return entry.rank >> 32U < TIE_FIRST_OPEN;
}

static inline void enqueue(Search *search, const Space *space, Node node, Cost value, bool suspect) {
    queue_push(&search->queue, entry_for(search, space, node, value, suspect));
}

/* Leaves one entry, with a fresh key, for each inconsistent node. */
static void compact_queue(Search *search, const Space *space) {
    Queue *queue = &search->queue;
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        const Node node = (Node)queue->entries[i].rank;
        uint64_t *word = word_in(pages_find(&search->pages, node), node);
        if (mark_of(*word) != MARK_CONSISTENT) {
            /* The entry holds the word for now, while the word hides the node from its duplicates. */
            queue->entries[kept++] = (QueueEntry){.key = *word, .rank = node};
            *word = PAGES_BLANK;
        }
    }
    queue->count = kept;
    search->key_offset = 0;
    for (size_t i = 0; i < kept; i++) {
        const Node node = (Node)queue->entries[i].rank;
        const uint64_t word = queue->entries[i].key;
        *word_in(pages_find(&search->pages, node), node) = word;
        queue->entries[i] = entry_for(search, space, node, value_of(word), mark_of(word) == MARK_SUSPECT);
    }
    queue_reorder(queue);
}

static bool enlarge_queue(Search *search, const Space *space, size_t more) {
    Queue *queue = &search->queue;
    if (queue->count >= SMALL_QUEUE) {
        compact_queue(search, space);
    }
    const size_t wanted = queue->count * 2 + more + 32;
    if (wanted > queue->capacity) {
        QueueEntry *entries = realloc(queue->entries, wanted * sizeof *entries);
        if (!entries) {
            return false;
        }
        queue->entries = entries;
        queue->capacity = wanted;
    }
    return true;
}

/* Makes room for one node and all its neighbours. */
static inline bool reserve(Search *search, const Space *space) {
    const size_t more = space->max_degree + 1;
    return search->queue.count + more <= search->queue.capacity || enlarge_queue(search, space, more);
}

static Cost root_entry(const Search *search, Node node) {
    Cost least = COST_INFINITE;
    for (size_t i = 0; i < search->roots.count; i++) {
        if (search->roots.items[i].node == node) {
            least = cost_min(least, search->roots.items[i].entry);
        }
    }
    return least;
}

static Cost compute_rhs(const Search *search, const Space *space, Focus focus) {
    const Edge *parents = search->parents;
    const uint32_t count = space->edges(space, focus.node, search->to_parents, search->parents);
    Cost least = root_entry(search, focus.node);
    for (uint32_t i = 0; i < count; i++) {
        least = cost_min(least, parents[i].cost + g_of(read_near(search, focus, parents[i].node)));
    }
    return least;
}

static inline bool offer(Search *search, const Space *space, uint64_t *page, Node node, Cost value) {
    if (!page) {
        return false;
    }
    uint64_t *word = word_in(page, node);
    if (value < value_of(*word)) {
        *word = word_of(value, MARK_OPEN);
        enqueue(search, space, node, value, false);
    }
    return true;
}

static inline bool lower_children(Search *search, const Space *space, Focus focus, Cost g) {
    const Edge *children = search->children;
    const uint32_t count = space->edges(space, focus.node, search->to_children, search->children);
    for (uint32_t i = 0; i < count; i++) {
        const Node child = children[i].node;
        uint64_t *page = shares_page(focus, child) ? focus.page : pages_touch(&search->pages, child);
        if (!offer(search, space, page, child, g + children[i].cost)) {
            return false;
        }
    }
    return true;
}

static void suspect_children(Search *search, const Space *space, Focus focus, Cost old_g) {
    const Edge *children = search->children;
    const uint32_t count = space->edges(space, focus.node, search->to_children, search->children);
    for (uint32_t i = 0; i < count; i++) {
        const Node child = children[i].node;
        uint64_t *page = page_near(search, focus, child);
        const Cost value = old_g + children[i].cost;
        if (page && *word_in(page, child) == word_of(value, MARK_CONSISTENT)) {
            *word_in(page, child) = word_of(value, MARK_SUSPECT);
            enqueue(search, space, child, value, true);
        } else if (page && *word_in(page, child) == word_of(value, MARK_OPEN)) {
            *word_in(page, child) = word_of(value, MARK_OPEN_STALE);
        }
    }
}

static void observe(const Space *space, const SearchOptions *options, Node node, SearchStep step) {
    step.place = space->place(space, node);
    options->observer(options->context, &step);
}

/* Handles the queue's first entry. */
static inline bool expand(Search *search, const Space *space, const SearchOptions *options) {
    const QueueEntry top = search->queue.entries[0];
    const Focus focus = focus_on(search, (Node)top.rank);
    uint64_t *word = word_in(focus.page, focus.node);
    const Mark mark = mark_of(*word);
    const Cost value = value_of(*word);
    if (mark == MARK_CONSISTENT) {
        queue_pop(&search->queue);
        return true;
    }
    const QueueEntry fresh = entry_for(search, space, focus.node, value,
                                       mark == MARK_SUSPECT || (mark == MARK_OPEN_STALE && entry_is_suspect(top)));
    if (top.key < fresh.key) {
        queue_sift_down(&search->queue, 0, fresh);
        return true;
    }
    queue_pop(&search->queue);
    const Cost rhs = mark == MARK_OPEN ? value : compute_rhs(search, space, focus);
    if (options->observer) {
        observe(space, options, focus.node, (SearchStep){.g = g_of(*word), .rhs = rhs, .key = fresh.key});
    }
    if (rhs == value) {
        *word = word_of(value, MARK_CONSISTENT);
        search->expansions += mark != MARK_SUSPECT;
        return mark == MARK_SUSPECT || lower_children(search, space, focus, value);
    }
    *word = PAGES_BLANK;
    if (mark == MARK_SUSPECT) {
        search->expansions++;
        suspect_children(search, space, focus, value);
    }
    return offer(search, space, focus.page, focus.node, rhs);
}

/* Queues a node that no edge supports, ahead of the open nodes of its key. */
static bool doubt(Search *search, const Space *space, Focus focus) {
    Node *doubts = array_grow(search->doubts, search->doubt_count, &search->doubt_capacity, sizeof *doubts);
    if (!doubts) {
        return false;
    }
    search->doubts = doubts;
    doubts[search->doubt_count++] = focus.node;
    uint64_t *word = word_in(focus.page, focus.node);
    *word = word_of(value_of(*word), *word & MARK_HAS_G ? MARK_SUSPECT : MARK_OPEN_STALE);
    enqueue(search, space, focus.node, value_of(*word), true);
    return true;
}

/* Follows the rim of an obstacle, so that one repair takes in all of it. */
static bool spread_doubt(Search *search, const Space *space) {
    const Node node = search->doubts[--search->doubt_count];
    const uint32_t count = space->edges(space, node, search->to_children, search->children);
    for (uint32_t i = 0; i < count; i++) {
        const Focus near = focus_on(search, search->children[i].node);
        const uint64_t word = read_near(search, near, near.node);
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

static inline bool supports(const Search *search, Focus focus, Cost value, Edge edge) {
    return edge.cost + g_of(read_near(search, focus, edge.node)) == value;
}

/* An edge that accounts for the node's value: straight on if possible. */
static const Edge *find_support(const Search *search, const Space *space, Focus focus, Cost value, uint32_t heading) {
    const Edge *parents = search->parents;
    const uint32_t count = space->edges(space, focus.node, search->to_parents, search->parents);
    for (uint32_t i = 0; i < count; i++) {
        if (parents[i].heading == heading && supports(search, focus, value, parents[i])) {
            return &parents[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (supports(search, focus, value, parents[i])) {
            return &parents[i];
        }
    }
    return NULL;
}

/* Takes one step from the end of the legs towards a root. */
static SearchResult walk(Search *search, const Space *space) {
    Edge *last = &search->legs[search->leg_count - 1];
    const Focus focus = focus_on(search, last->node);
    const Cost value = value_of(*word_in(focus.page, focus.node));
    if (value == root_entry(search, focus.node)) {
        return SEARCH_FOUND;
    }
    const Edge *edge = find_support(search, space, focus, value, last->heading);
    if (!edge) {
        search->leg_count = 0;
        return doubt(search, space, focus) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
    }
    if (edge->heading == last->heading) {
        *last = (Edge){edge->node, edge->heading, last->cost + edge->cost};
        return SEARCH_PAUSED;
    }
    return add_leg(search, *edge) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

static inline const Terminal *best_target(const Search *search, Cost *bound) {
    const Terminal *best = NULL;
    for (size_t i = 0; i < search->targets.count; i++) {
        const Terminal *target = &search->targets.items[i];
        const Cost cost = target->entry + value_of(read_word(search, target->node));
        if (cost < *bound) {
            *bound = cost;
            best = target;
        }
    }
    return best;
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
    const Terminal *target = best_target(search, &bound);
    if (search->queue.count) {
        const QueueEntry top = search->queue.entries[0];
        const Cost limit = bound + search->key_offset;
        if (top.key < limit || (top.key == limit && target && entry_is_suspect(top))) {
            return expand(search, space, options) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
        }
    }
    if (!target) {
        return SEARCH_NO_BETTER;
    }
    search->cost = bound;
    return add_leg(search, (Edge){target->node, UINT32_MAX, target->entry}) ? SEARCH_PAUSED : SEARCH_NO_MEMORY;
}

SearchResult search_run(Search *search, const Space *space, const SearchOptions *options, int64_t *work) {
    SearchResult result = SEARCH_PAUSED;
    int64_t left = *work;
    for (; result == SEARCH_PAUSED && left > 0; left--) {
        result = advance(search, space, options);
    }
    *work = left;
    return result;
}

bool search_lower(Search *search, const Space *space, Node node) {
    const Focus focus = focus_on(search, node);
    const Cost g = g_of(read_near(search, focus, node));
    return g == COST_INFINITE || (reserve(search, space) && lower_children(search, space, focus, g));
}

static bool terminals_set(Terminals *terminals, const Terminal *items, size_t count) {
    Terminal *copy = count == terminals->count ? terminals->items : realloc(terminals->items, count * sizeof *copy);
    if (copy) {
        memcpy(copy, items, count * sizeof *copy);
        *terminals = (Terminals){copy, count};
    }
    return copy != NULL;
}

static bool plant_roots(Search *search, const Space *space) {
    for (size_t i = 0; i < search->roots.count; i++) {
        const Terminal root = search->roots.items[i];
        if (!reserve(search, space) ||
            !offer(search, space, pages_touch(&search->pages, root.node), root.node, root.entry)) {
            return false;
        }
    }
    search->planted = true;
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
    if (!terminals_set(&search->targets, targets, count)) {
        return false;
    }
    search->key_offset += largest_fall;
    search->leg_count = 0;
    if (search->key_offset > COST_INFINITE / 2) {
        compact_queue(search, space);
    }
    return search->planted || plant_roots(search, space);
}

Search *search_new(const Space *space, SearchDirection direction, const Terminal *roots, size_t root_count) {
    Search *search = calloc(1, sizeof *search + 2 * sizeof(Edge) * space->max_degree);
    if (!search) {
        return NULL;
    }
    search->to_parents = direction == SEARCH_BACKWARD ? EDGES_OUT : EDGES_IN;
    search->to_children = direction == SEARCH_BACKWARD ? EDGES_IN : EDGES_OUT;
    search->parents = search->scratch;
    search->children = search->scratch + space->max_degree;
    if (!pages_init(&search->pages) || !terminals_set(&search->roots, roots, root_count)) {
        search_free(search);
        return NULL;
    }
    return search;
}

void search_free(Search *search) {
    if (search) {
        pages_free(&search->pages);
        free(search->queue.entries);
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

Cost search_cost(const Search *search) {
    return search->cost;
}

bool search_has_reached(const Search *search, Node node) {
    return read_word(search, node) != PAGES_BLANK;
}

bool search_has_page(const Search *search, Node node) {
    return pages_find(&search->pages, node) != NULL;
}

uint64_t search_expansions(const Search *search) {
    return search->expansions;
}

size_t search_bytes(const Search *search) {
    return sizeof *search + search->pages.bytes + search->queue.capacity * sizeof(QueueEntry) +
           search->doubt_capacity * sizeof(Node) + search->leg_capacity * sizeof(Edge);
}
