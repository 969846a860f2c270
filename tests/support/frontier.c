#include "tests/support/frontier.h"

#include "planner/array.h"

void frontier_add(Frontier *frontier, Visit visit) {
    frontier->visits = array_grow(frontier->visits, frontier->count + 1, &frontier->capacity, sizeof visit);
    if (!frontier->visits) {
        abort();
    }
    size_t at = ++frontier->count;
    for (; at > 1 && frontier->visits[at / 2].cost > visit.cost; at /= 2) {
        frontier->visits[at] = frontier->visits[at / 2];
    }
    frontier->visits[at] = visit;
}

Visit frontier_take(Frontier *frontier) {
    Visit *visits = frontier->visits;
    const Visit nearest = visits[1];
    visits[1] = visits[frontier->count--];
    for (size_t at = 1, least = 0; least != at;) {
        at = least ? least : at;
        least = at;
        for (size_t child = 2 * at; child <= 2 * at + 1 && child <= frontier->count; child++) {
            least = visits[child].cost < visits[least].cost ? child : least;
        }
        const Visit lower = visits[least];
        visits[least] = visits[at];
        visits[at] = lower;
    }
    return nearest;
}
