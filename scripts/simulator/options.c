#include "scripts/simulator/options.h"

#include "config/settings.h"
#include "scripts/simulator/map_files.h"

#include <getopt.h>
#include <stdarg.h>

typedef enum {
    FLAG_VEHICLES,
    FLAG_PARKED,
    FLAG_RADIUS,
    FLAG_VEHICLE,
    FLAG_SPEED,
    FLAG_PITCH,
    FLAG_RELEASE_AHEAD,
    FLAG_STEPS,
    FLAG_STALLS,
    FLAG_BREAKDOWNS,
    FLAG_REPAIR_STEPS,
    FLAG_DELTAS,
    FLAG_SEED,
    FLAG_PACE,
    FLAG_URL,
    FLAG_TOKEN,
    FLAG_VERSION,
    FLAG_HELP,
    FLAGS
} FlagId;

typedef struct {
    const char *name;
    const char *value;  /* NULL if it takes none; "N" is a whole number */
    double least, most; /* equal unless it takes numbers */
    const char *usual;  /* optional */
    const char *help;
} Flag;

// clang-format off
static const Flag FLAG_TABLE[FLAGS] = {
    [FLAG_VEHICLES]      = {"vehicles",      "N",       1,     1e5,  "10",    "vehicles with endless goals"},
    [FLAG_PARKED]        = {"parked",        "N",       0,     1e5,  "0",     "further vehicles with no goal, which may yield"},
    [FLAG_RADIUS]        = {"radius",        "R,R...",  0,     1000, NULL,    "radii, given out in turn (0.3 m with a pitch or a graph, else 0)"},
    [FLAG_VEHICLE]       = {"vehicle",       "JSON",    0,     0,    NULL,    "other keys of each vehicle, such as '{\"type\": \"tug\"}'"},
    [FLAG_SPEED]         = {"speed",         "METRES",  0,     1000, "0",     "the most driven in a step; 0 is one place, however far"},
    [FLAG_PITCH]         = {"pitch",         "METRES",  0.001, 1000, NULL,    "the lattice that vehicles drive on; a ROS map needs it"},
    [FLAG_RELEASE_AHEAD] = {"release-ahead", "N",       1,     1000, NULL,    "the steps released at a time (the map's own, or 3)"},
    [FLAG_STEPS]         = {"steps",         "N",       0,     1e12, "1000",  "steps to measure; 0 runs until Ctrl-C"},
    [FLAG_STALLS]        = {"stalls",        "CHANCE",  0,     1,    "0.002", "for each vehicle and step, of 5 to 30 silent steps"},
    [FLAG_BREAKDOWNS]    = {"breakdowns",    "CHANCE",  0,     1,    "0",     "for each vehicle and step, of stopping until repaired"},
    [FLAG_REPAIR_STEPS]  = {"repair-steps",  "N",       1,     1e12, "150",   "how long a breakdown lasts"},
    [FLAG_DELTAS]        = {"deltas",        "CHANCE",  0,     1,    "0",     "for each step, of an obstacle on a released place"},
    [FLAG_SEED]          = {"seed",          "N",       0,     1e15, "1",     "the same seed gives the same run"},
    [FLAG_PACE]          = {"pace",          "SECONDS", 0,     3600, "0",     "the least real time for a step, for watching"},
    [FLAG_URL]           = {"url",           "URL",     0,     0,    NULL,    "use this daemon, and a map of its own there"},
    [FLAG_TOKEN]         = {"token",         "TOKEN",   0,     0,    NULL,    "the daemon's token; FLEETPATH_TOKEN hides it from other users"},
    [FLAG_VERSION]       = {"version",       NULL,      0,     0,    NULL,    "print the version"},
    [FLAG_HELP]          = {"help",          NULL,      0,     0,    NULL,    "print this"},
};
// clang-format on

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("fleetpath-sim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static void print_help(void) {
    puts("Usage: fleetpath-sim [FLAG...] MAP\n"
         "       fleetpath-sim [FLAG...] --pitch METRES YAML IMAGE [KEEPOUT_YAML KEEPOUT_IMAGE]\n\n"
         "Drives a fleet under traffic control on any map that fleetpathd takes, and says what it got done.\n");
    for (const Flag *flag = FLAG_TABLE; flag < FLAG_TABLE + FLAGS; flag++) {
        printf("  --%s %-*s%s", flag->name, 20 - (int)strlen(flag->name), flag->value ? flag->value : "", flag->help);
        if (flag->usual) {
            printf(" (%s)", flag->usual);
        }
        putchar('\n');
    }
    puts("\nIt exits with 1 if the run fails, 2 for a wrong command line, and 3 if a vehicle starves.");
}

/* Moves `*text` past the number, which must be followed by one of `endings` or by nothing. */
static bool read_number(const Flag *flag, const char **text, const char *endings, double *number) {
    const char *start = *text;
    char *end = NULL;
    *number = strtod(start, &end);
    *text = end;
    const bool wants_whole = strcmp(flag->value, "N") == 0;
    return (end != start && strchr(endings, *end) && *number >= flag->least && *number <= flag->most &&
            (!wants_whole || *number == floor(*number))) ||
           complain("--%s must be a %snumber from %.15g to %.15g, not '%s'.", flag->name, wants_whole ? "whole " : "",
                    flag->least, flag->most, start);
}

static bool read_radii(const char *text, CrewPlan *crew) {
    for (bool more = text != NULL; more; more = *text++ == ',') {
        if (crew->size_count == CREW_MOST_SIZES) {
            return complain("--radius takes at most %d sizes.", CREW_MOST_SIZES);
        }
        if (!read_number(&FLAG_TABLE[FLAG_RADIUS], &text, ",", &crew->radii[crew->size_count++])) {
            return false;
        }
    }
    return true;
}

static bool read_vehicle(const char *text, CrewPlan *crew) {
    crew->vehicle = text ? json_loads(text, 0, NULL) : NULL;
    if (text && !json_is_object(crew->vehicle)) {
        return complain("--vehicle must be a JSON object, such as '{\"type\": \"tug\"}'.");
    }
    return (!json_object_get(crew->vehicle, "radius") && !json_object_get(crew->vehicle, "tolerance")) ||
           complain("--vehicle takes no radius or tolerance; give sizes with --radius.");
}

static bool read_values(Options *options, const char *const given[FLAGS]) {
    double numbers[FLAGS] = {0};
    for (FlagId id = 0; id < FLAGS; id++) {
        const Flag *flag = &FLAG_TABLE[id];
        const char *text = given[id] ? given[id] : flag->usual;
        if (text && flag->least < flag->most && id != FLAG_RADIUS && !read_number(flag, &text, "", &numbers[id])) {
            return false;
        }
    }
    options->plan = (ShiftPlan){
        .crew = {.working = (size_t)numbers[FLAG_VEHICLES], .parked = (size_t)numbers[FLAG_PARKED]},
        .speed = numbers[FLAG_SPEED],
        .stalls = numbers[FLAG_STALLS],
        .breakdowns = numbers[FLAG_BREAKDOWNS],
        .deltas = numbers[FLAG_DELTAS],
        .repair_steps = (uint64_t)numbers[FLAG_REPAIR_STEPS],
        .seed = (uint64_t)numbers[FLAG_SEED],
    };
    options->steps = (uint64_t)numbers[FLAG_STEPS];
    options->pace_s = numbers[FLAG_PACE];
    options->traffic =
        json_pack("{so*so*}", "pitch", given[FLAG_PITCH] ? json_real(numbers[FLAG_PITCH]) : NULL, "release_ahead",
                  given[FLAG_RELEASE_AHEAD] ? json_integer((json_int_t)numbers[FLAG_RELEASE_AHEAD]) : NULL);
    options->url = given[FLAG_URL];
    const char *token = given[FLAG_TOKEN] ? given[FLAG_TOKEN] : getenv("FLEETPATH_TOKEN");
    options->token = token && *token ? token : NULL;
    return read_radii(given[FLAG_RADIUS], &options->plan.crew) &&
           read_vehicle(given[FLAG_VEHICLE], &options->plan.crew);
}

static bool read_flags(int argc, char **argv, const char *given[FLAGS]) {
    struct option known[FLAGS + 1] = {0};
    for (FlagId id = 0; id < FLAGS; id++) {
        known[id] = (struct option){FLAG_TABLE[id].name, FLAG_TABLE[id].value != NULL, NULL, (int)id};
    }
    for (int found = 0; (found = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (found == '?') {
            return complain("see --help.");
        }
        given[found == 'h' ? FLAG_HELP : found] = optarg ? optarg : "";
    }
    return true;
}

OptionsResult options_read(Options *options, int argc, char **argv) {
    *options = (Options){0};
    const char *given[FLAGS] = {0};
    if (!read_flags(argc, argv, given)) {
        return OPTIONS_WRONG;
    }
    if (given[FLAG_HELP]) {
        print_help();
        return OPTIONS_ANSWERED;
    }
    if (given[FLAG_VERSION]) {
        puts("fleetpath-sim " FLEETPATH_VERSION);
        return OPTIONS_ANSWERED;
    }
    options->files = (const char *const *)argv + optind;
    options->file_count = (size_t)(argc - optind);
    const bool has_map = options->file_count == 1 || options->file_count == 2 ||
                         options->file_count == MAP_MOST_FILES ||
                         complain("give one map, or a ROS map's YAML file and image; see --help.");
    return has_map && read_values(options, given) ? OPTIONS_RUN : OPTIONS_WRONG;
}

void options_free(Options *options) {
    json_decref(options->traffic);
    json_decref(options->plan.crew.vehicle);
}
