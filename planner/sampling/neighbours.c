#include "planner/sampling/neighbours.h"

enum { BUCKET = 12, MOST_DEPTH = 64 };

typedef struct {
    Point low, high;
} Span;

struct Branch {
    Span filled;       /* by its points */
    Branch *halves[2]; /* NULL in a bucket */
    size_t count;
    Point points[BUCKET];
    void *items[BUCKET];
};

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static Branch *bucket_new(Neighbours *neighbours) {
    Branch *bucket = shelf_add(&neighbours->branches, sizeof *bucket);
    if (bucket) {
        bucket->filled = (Span){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        bucket->halves[0] = bucket->halves[1] = NULL;
        bucket->count = 0;
    }
    return bucket;
}

static void cover(Span *span, Point point) {
    span->low = (Point){lesser(span->low.x, point.x), lesser(span->low.y, point.y)};
    span->high = (Point){greater(span->high.x, point.x), greater(span->high.y, point.y)};
}

static void put(Branch *bucket, Point point, void *item) {
    cover(&bucket->filled, point);
    bucket->points[bucket->count] = point;
    bucket->items[bucket->count++] = item;
}

/* Cuts an area across its longer side, keeps the half with the point, and says which that is. */
static size_t halve(Span *area, Point point) {
    const Point middle = point_between(area->low, area->high, 0.5);
    if (area->high.x - area->low.x > area->high.y - area->low.y) {
        *(point.x < middle.x ? &area->high.x : &area->low.x) = middle.x;
        return point.x >= middle.x;
    }
    *(point.y < middle.y ? &area->high.y : &area->low.y) = middle.y;
    return point.y >= middle.y;
}

static bool split(Neighbours *neighbours, Branch *bucket, Span area) {
    Branch *first = bucket_new(neighbours);
    Branch *second = first ? bucket_new(neighbours) : NULL;
    if (!second) {
        return false;
    }
    bucket->halves[0] = first;
    bucket->halves[1] = second;
    for (size_t i = 0; i < bucket->count; i++) {
        Span half = area;
        put(bucket->halves[halve(&half, bucket->points[i])], bucket->points[i], bucket->items[i]);
    }
    return true;
}

bool neighbours_add(Neighbours *neighbours, Point point, void *item) {
    const Rect bounds = neighbours->bounds;
    Span area = {{bounds.x0 - 0.5, bounds.y0 - 0.5}, {bounds.x1 + 0.5, bounds.y1 + 0.5}};
    neighbours->root = neighbours->root ? neighbours->root : bucket_new(neighbours);
    Branch *branch = neighbours->root;
    for (size_t depth = 0; branch && depth < MOST_DEPTH; depth++) {
        if (branch->count < BUCKET) {
            put(branch, point, item);
            break;
        }
        if (!branch->halves[0] && !split(neighbours, branch, area)) {
            return false;
        }
        cover(&branch->filled, point);
        branch = branch->halves[halve(&area, point)];
    }
    return branch != NULL;
}

static inline double square_to(const Span *span, Point point) {
    const double across = point.x - lesser(greater(point.x, span->low.x), span->high.x);
    const double down = point.y - lesser(greater(point.y, span->low.y), span->high.y);
    return across * across + down * down;
}

typedef struct {
    Point point;
    Neighbour *found;
    size_t count, most;
    double limit; /* the square that a point must beat */
} Query;

static inline void look_in(const Branch *bucket, Query *query) {
    for (size_t i = 0; i < bucket->count; i++) {
        const Point off = {bucket->points[i].x - query->point.x, bucket->points[i].y - query->point.y};
        const double square = off.x * off.x + off.y * off.y;
        if (square < query->limit) {
            query->count += query->count < query->most;
            size_t at = query->count - 1;
            for (; at > 0 && query->found[at - 1].square > square; at--) {
                query->found[at] = query->found[at - 1];
            }
            query->found[at] = (Neighbour){bucket->items[i], square};
            query->limit = query->count < query->most ? INFINITY : query->found[query->count - 1].square;
        }
    }
}

size_t neighbours_find(const Neighbours *neighbours, Point point, Neighbour *found, size_t most, int64_t *work) {
    Query query = {point, found, 0, most, INFINITY};
    Neighbour waiting[MOST_DEPTH + 1];
    waiting[0] = (Neighbour){neighbours->root, 0};
    size_t visits = 0;
    for (size_t count = neighbours->root != NULL; count > 0;) {
        Neighbour next = waiting[--count];
        for (; next.square < query.limit; visits++) {
            const Branch *branch = next.item;
            if (!branch->halves[0]) {
                look_in(branch, &query);
                visits += 2;
                break;
            }
            const Neighbour halves[] = {{branch->halves[0], square_to(&branch->halves[0]->filled, point)},
                                        {branch->halves[1], square_to(&branch->halves[1]->filled, point)}};
            const size_t nearer = halves[1].square < halves[0].square;
            waiting[count++] = halves[1 - nearer];
            next = halves[nearer];
        }
    }
    *work += (int64_t)(visits / 2 + query.count);
    return query.count;
}

size_t neighbours_bytes(const Neighbours *neighbours) {
    return shelf_bytes(&neighbours->branches, sizeof(Branch));
}

void neighbours_free(Neighbours *neighbours) {
    shelf_free(&neighbours->branches);
}
