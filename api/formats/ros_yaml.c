/* Reads libyaml's events and builds no tree, so an alias is never expanded. */
#include "api/formats/ros_yaml.h"

#include "api/field.h"
#include "api/formats/decimal.h"
#include "api/formats/text_file.h"
#include "api/formats/yaml_events.h"
#include "planner/array.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_BYTES = 65536, MOST_WORD = 8 };
#define MOST_YAW 1e3

typedef enum { KEY_RESOLUTION, KEY_ORIGIN, KEY_NEGATE, KEY_OCCUPIED, KEY_FREE, KEY_MODE, KEY_IMAGE, KEYS } Key;

/* Those with an example are required. */
static const struct {
    const char *name, *example;
} KEY_TABLE[KEYS] = {
    [KEY_RESOLUTION] = {"resolution", "0.05"},
    [KEY_ORIGIN] = {"origin", "[0, 0, 0]"},
    [KEY_NEGATE] = {"negate", "0"},
    [KEY_OCCUPIED] = {"occupied_thresh", "0.65"},
    [KEY_FREE] = {"free_thresh", "0.196"},
    [KEY_MODE] = {"mode", NULL},
    [KEY_IMAGE] = {"image", NULL},
};

typedef struct {
    YamlEvents events;
    uint32_t lines[KEYS]; /* 0 for a key not yet seen */
    RosYaml *yaml;
} Parser;

static const char *find(Text text, const char *words) {
    return memmem(text.data, text.size, words, strlen(words));
}

bool ros_yaml_recognises(Text text) {
    return text.size <= MOST_BYTES && find(text, "resolution:") && find(text, "origin:");
}

static bool fail_value(const Parser *parser, const char *name, const char *wanted) {
    const Text text = yaml_events_scalar(&parser->events);
    return line_fail(&parser->events.line, PROBLEM_BAD_VALUE, "%s is \"%.*s\". It must be %s.", name,
                     excerpt_length(text.size), text.data, wanted);
}

static bool read_number(const Parser *parser, const char *name, double least, double most, double *number) {
    if (decimal_from_text(yaml_events_scalar(&parser->events), number) && *number >= least && *number <= most) {
        return true;
    }
    char wanted[160];
    snprintf(wanted, sizeof wanted, "a number from %g to %g%s", least, most,
             strcasestr(yaml_events_scalar(&parser->events).data, "nan")
                 ? ". A map saver writes nan when it has no value: write the true one, "
                   "which for a yaw is nearly always 0"
                 : "");
    return fail_value(parser, name, wanted);
}

static bool read_origin(Parser *parser) {
    FloorPlan *plan = &parser->yaml->plan;
    const struct {
        const char *name;
        double most, *number;
    } items[] = {{"the x of origin", MOST_COORDINATE, &plan->x},
                 {"the y of origin", MOST_COORDINATE, &plan->y},
                 {"the yaw of origin", MOST_YAW, &plan->yaw}};
    if (!yaml_events_at(&parser->events, YAML_SEQUENCE_START_EVENT)) {
        return fail_value(parser, "origin", "a list, [x, y, yaw]");
    }
    for (size_t i = 0; yaml_events_advance(&parser->events); i++) {
        const bool ends = yaml_events_at(&parser->events, YAML_SEQUENCE_END_EVENT);
        if (ends || i == COUNT_OF(items)) {
            return (ends && i == COUNT_OF(items)) || line_fail(&parser->events.line, PROBLEM_BAD_VALUE,
                                                               "origin must have exactly three numbers, [x, y, yaw].");
        }
        if (!read_number(parser, items[i].name, -items[i].most, items[i].most, items[i].number)) {
            return false;
        }
    }
    return false;
}

/* `words` are in lower case. */
static bool scalar_is_among(const Parser *parser, const char *words) {
    const Text text = text_trim(yaml_events_scalar(&parser->events));
    char lower[MOST_WORD];
    for (size_t i = 0; i < text.size && i < sizeof lower; i++) {
        lower[i] = (char)tolower((unsigned char)text.data[i]);
    }
    return text.size <= sizeof lower && words_include(words, (Text){lower, text.size});
}

static bool read_negate(const Parser *parser) {
    double number = 0;
    if (decimal_from_text(yaml_events_scalar(&parser->events), &number) && number == floor(number)) {
        parser->yaml->negate = number != 0;
        return true;
    }
    parser->yaml->negate = scalar_is_among(parser, "true, yes, on");
    return parser->yaml->negate || scalar_is_among(parser, "false, no, off") ||
           fail_value(parser, "negate", "0, 1, true or false");
}

static bool read_mode(const Parser *parser) {
    static const char *const NAMES[] = {[MODE_TRINARY] = "trinary", [MODE_SCALE] = "scale", [MODE_RAW] = "raw"};
    for (RosMode mode = MODE_TRINARY; mode <= MODE_RAW; mode++) {
        if (scalar_is_among(parser, NAMES[mode])) {
            parser->yaml->mode = mode;
            return true;
        }
    }
    return fail_value(parser, "mode", "trinary, scale or raw");
}

/* Stops at the node's last event. */
static bool skip_node(Parser *parser) {
    int32_t depth = 0;
    do {
        depth += yaml_events_at(&parser->events, YAML_SEQUENCE_START_EVENT) ||
                 yaml_events_at(&parser->events, YAML_MAPPING_START_EVENT);
        depth -= yaml_events_at(&parser->events, YAML_SEQUENCE_END_EVENT) ||
                 yaml_events_at(&parser->events, YAML_MAPPING_END_EVENT);
        if (!yaml_events_check_depth(&parser->events, depth)) {
            return false;
        }
    } while (depth && yaml_events_advance(&parser->events));
    return !depth;
}

static bool read_value(Parser *parser, Key key) {
    RosYaml *yaml = parser->yaml;
    switch (key) {
    case KEY_RESOLUTION:
        return read_number(parser, KEY_TABLE[key].name, LEAST_RESOLUTION, MOST_RESOLUTION, &yaml->plan.resolution);
    case KEY_ORIGIN:
        return read_origin(parser);
    case KEY_NEGATE:
        return read_negate(parser);
    case KEY_OCCUPIED:
        return read_number(parser, KEY_TABLE[key].name, 0, 1, &yaml->occupied_thresh);
    case KEY_FREE:
        return read_number(parser, KEY_TABLE[key].name, 0, 1, &yaml->free_thresh);
    case KEY_MODE:
        return read_mode(parser);
    default:
        return skip_node(parser);
    }
}

/* Gives KEYS for one that is not known. Refuses any that could hide a known key, which ROS might read otherwise. */
static bool read_key(Parser *parser, Key *key) {
    const Text name = yaml_events_scalar(&parser->events);
    if (!yaml_events_check_key(&parser->events)) {
        return false;
    }
    for (*key = 0; *key < KEYS && !text_equals_in_any_case(name, KEY_TABLE[*key].name);) {
        ++*key;
    }
    if (*key == KEYS) {
        return true;
    }
    if (!text_equals(name, KEY_TABLE[*key].name)) {
        return line_fail(&parser->events.line, PROBLEM_BAD_VALUE, "%s must be written %s.", name.data,
                         KEY_TABLE[*key].name);
    }
    if (parser->lines[*key]) {
        return line_fail(&parser->events.line, PROBLEM_BAD_VALUE, "%s is also on line %u. Keep one.", name.data,
                         parser->lines[*key]);
    }
    parser->lines[*key] = parser->events.line.number;
    return true;
}

static bool read_mapping(Parser *parser) {
    if (!yaml_events_at(&parser->events, YAML_MAPPING_START_EVENT)) {
        return line_fail(&parser->events.line, PROBLEM_BAD_MAP,
                         "this is not a map's YAML, which has lines like \"resolution: 0.05\".");
    }
    while (yaml_events_advance(&parser->events)) {
        Key key = KEYS;
        if (yaml_events_at(&parser->events, YAML_MAPPING_END_EVENT)) {
            return true;
        }
        if (!read_key(parser, &key) || !yaml_events_advance(&parser->events) || !read_value(parser, key)) {
            return false;
        }
    }
    return false;
}

static bool check_keys(Parser *parser) {
    for (Key key = 0; key < KEYS; key++) {
        if (KEY_TABLE[key].example && !parser->lines[key]) {
            return problem_set(parser->events.line.problem, PROBLEM_MISSING_KEY,
                               "The key %s is missing. Add a line like \"%s: %s\".", KEY_TABLE[key].name,
                               KEY_TABLE[key].name, KEY_TABLE[key].example);
        }
    }
    const RosYaml *yaml = parser->yaml;
    parser->events.line.number = parser->lines[KEY_FREE];
    return yaml->mode == MODE_RAW || yaml->free_thresh <= yaml->occupied_thresh ||
           line_fail(
               &parser->events.line, PROBLEM_BAD_VALUE,
               "free_thresh (%g) is above occupied_thresh (%g), so walls could be read as floor. Are they swapped?",
               yaml->free_thresh, yaml->occupied_thresh);
}

bool ros_yaml_read(Text text, RosYaml *yaml, Problem *problem) {
    if (text.size > MOST_BYTES) {
        return problem_set(problem, PROBLEM_BAD_MAP, "The file has %zu bytes, and a map's YAML may have %d.", text.size,
                           MOST_BYTES);
    }
    text = text_without_bom(text);
    /* OpenCV writes this directive, which is not YAML. Its line end stays, so that lines keep their numbers. */
    if (text_starts_with(text, "%YAML:")) {
        Text rest = text;
        text = text_after(text, text_split(&rest, '\n').size);
    }
    *yaml = (RosYaml){.plan.from_ros = true};
    Parser parser = {.yaml = yaml};
    const bool read = yaml_events_open(&parser.events, text, problem) && read_mapping(&parser) &&
                      yaml_events_read_end(&parser.events) && check_keys(&parser);
    if (!read) {
        yaml_events_blame_no_break_space(&parser.events);
    }
    yaml_events_close(&parser.events);
    return read;
}
