/* The command line. */
#pragma once

#include "scripts/simulator/shift.h"

typedef struct {
    const char *const *files;
    size_t file_count;
    const char *url, *token; /* NULL unless given */
    ShiftPlan plan;
    json_t *traffic; /* the settings that were given */
    uint64_t steps;  /* 0 is endless */
    double pace_s;
} Options;

typedef enum { OPTIONS_RUN, OPTIONS_ANSWERED, OPTIONS_WRONG } OptionsResult;

/* Prints the help, the version or what is wrong. Free the options whatever it returns. */
OptionsResult options_read(Options *options, int argc, char **argv);
void options_free(Options *options);

/* One line on standard error. Returns false. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);
