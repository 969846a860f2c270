#include "api/holding_json.h"

/* A stop is x, y, floor, link, element and stance. A swath is its two points, its radius, its elements, its floors and
 * whether it is curved. What does not apply is -1. */
enum { STOP_NUMBERS = 6, SWATH_NUMBERS = 11 };

static double number_of(uint32_t index) {
    return index == STOP_NONE ? -1 : (double)index;
}

static uint32_t index_of(double number) {
    return number < 0 ? STOP_NONE : (uint32_t)number;
}

static void write_numbers(Buffer *out, bool is_first, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? "," : is_first ? "[" : ",[");
        buffer_add_real(out, numbers[i]);
    }
    buffer_add_text(out, "]");
}

static bool read_numbers(const Field *list, size_t index, double *numbers, size_t count) {
    const Field item = field_item(list, index);
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        const Field number = field_item(&item, i);
        read = field_number(&number, -(double)UINT32_MAX, UINT32_MAX, &numbers[i]);
    }
    return read;
}

void holding_write(Buffer *out, const Holding *holding) {
    buffer_add_text(out, "{\"step\":");
    buffer_add_number(out, holding->step);
    buffer_add_text(out, ",\"first_step\":");
    buffer_add_number(out, holding->first_step);
    buffer_add_text(out, holding->must_stop ? ",\"stop\":true,\"stops\":[" : ",\"stops\":[");
    for (uint32_t i = holding->at; i <= holding->end; i++) {
        const Stop *stop = holding_stop(holding, i);
        const double numbers[STOP_NUMBERS] = {
            stop->point.x,          stop->point.y, stop->floor, number_of(stop->link), number_of(stop->element),
            number_of(stop->stance)};
        write_numbers(out, i == holding->at, numbers, STOP_NUMBERS);
    }
    buffer_add_text(out, "],\"wake\":[");
    for (const Swath *swath = holding->wake; swath < holding->wake + holding->wake_count; swath++) {
        const double numbers[SWATH_NUMBERS] = {swath->from.x,
                                               swath->from.y,
                                               swath->to.x,
                                               swath->to.y,
                                               swath->radius,
                                               number_of(swath->elements[0]),
                                               number_of(swath->elements[1]),
                                               number_of(swath->elements[2]),
                                               swath->floors[0],
                                               swath->floors[1],
                                               swath->is_curved};
        write_numbers(out, swath == holding->wake, numbers, SWATH_NUMBERS);
    }
    buffer_add_text(out, "]}");
}

static bool read_places(const Field *stops, const Field *wake, Holding *holding) {
    double n[SWATH_NUMBERS] = {0};
    bool read = true;
    for (uint32_t i = 0; read && i <= holding->end; i++) {
        read = read_numbers(stops, i, n, STOP_NUMBERS);
        const Stop stop = {{n[0], n[1]},   STOP_NONE, index_of(n[3]),         index_of(n[4]),
                           index_of(n[5]), 0,         (uint8_t)index_of(n[2])};
        holding->itinerary->points[i] = (Milestone){stop, 0, 0};
    }
    for (uint32_t i = 0; read && i < holding->wake_count; i++) {
        read = read_numbers(wake, i, n, SWATH_NUMBERS);
        holding->wake[i] = (Swath){{n[0], n[1]},
                                   {n[2], n[3]},
                                   n[4],
                                   {index_of(n[5]), index_of(n[6]), index_of(n[7])},
                                   {(uint8_t)index_of(n[8]), (uint8_t)index_of(n[9])},
                                   n[10] > 0};
    }
    holding->here = holding->itinerary->points->stop;
    return read;
}

Release *holding_read(const Field *object) {
    const Field step = field_member(object, "step");
    const Field first_step = field_member(object, "first_step");
    const Field stops = field_member(object, "stops");
    const Field wake = field_member(object, "wake");
    int64_t steps[2];
    size_t counts[2];
    if (!field_whole(&step, 0, INT64_MAX, &steps[0]) || !field_whole(&first_step, 0, steps[0], &steps[1]) ||
        !field_array(&stops, &counts[0]) || !field_expect(&stops, counts[0] > 0, "at least a position") ||
        !field_array(&wake, &counts[1])) {
        return NULL;
    }
    const Holding holding = {.itinerary = itinerary_new((uint32_t)counts[0]),
                             .end = (uint32_t)counts[0] - 1,
                             .step = (uint64_t)steps[0],
                             .first_step = (uint64_t)steps[1],
                             .must_stop = json_is_true(json_object_get(object->value, "stop")),
                             .wake_count = (uint32_t)counts[1]};
    Release *release = holding.itinerary ? release_new(&holding, 0) : NULL;
    itinerary_release(holding.itinerary);
    if (!(release ? read_places(&stops, &wake, &release->holding) : problem_no_memory(object->problem))) {
        release_drop(release);
        return NULL;
    }
    return release;
}
