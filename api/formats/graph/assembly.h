/* A graph while its JSON is read. Each node and edge is written out again as it is read, for exports and routes. */
#pragma once

#include "api/formats/tally.h"

typedef struct {
    Graph *graph;
    Problem *problem;
    Tally tally;
    Buffer text; /* the graph borrows it until the end */
    Buffer json; /* of the element in hand, like the next */
    Buffer segment;
    uint32_t element; /* in hand */
    size_t tag_capacity, rule_capacity, curve_capacity, taken_bytes;
    double metres; /* of the edges so far */
} Assembly;

/* False, with a problem, if there is no memory. End it whatever the result. */
bool assembly_begin(Assembly *assembly, const Reader *reader, uint32_t node_count, uint32_t edge_count);

/* Returns the graph, ready for searches, if it is `whole` and there is memory. Otherwise NULL, with a problem. */
Graph *assembly_end(Assembly *assembly, bool whole);

/* Ends what has been added to the text since `start`. After a failure it gives 0, and assembly_charge fails. */
Words assembly_seal(Assembly *assembly, size_t start);
Words assembly_keep(Assembly *assembly, Text text);

/* Counts what it holds so far against the budget. */
bool assembly_charge(Assembly *assembly);

/* The rules of an element follow each other. */
bool assembly_add_rule(Assembly *assembly, Span *rules, Rule rule);

/* Makes the element in hand part of a fixture. */
bool assembly_add_tag(Assembly *assembly, FixtureKind kind, const Id *name);

/* Room for points after the graph's curves, or NULL with a problem. */
Point *assembly_reserve_curve(Assembly *assembly, size_t count);

/* The index of a name in one of the graph's lists, to which it is added if need be. */
bool assembly_list_name(Assembly *assembly, const Field *field, const char *name, Names *names, uint32_t *index);

/* A list of names, as their bits. */
bool assembly_read_mask(Assembly *assembly, const Field *list, Names *names, uint64_t *mask);

/* One key of a node or an edge. `read` checks it, takes what the planner needs, and writes its value to the JSON. */
typedef struct {
    const char *key;
    bool (*read)(Assembly *assembly, const Field *field, void *element); /* NULL if it is read elsewhere */
    const char *in_segment;                                              /* its key there, or NULL */
} Member;

/* Starts the JSON and the segment anew. `keys` lists the members, for an error. */
bool assembly_read_members(Assembly *assembly, const Field *object, const Member *members, const char *keys,
                           void *element);

/* Keeps the JSON as an object. */
Words assembly_keep_json(Assembly *assembly);
