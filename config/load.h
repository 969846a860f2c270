#pragma once

#include "config/settings.h"

#include <stdio.h>

typedef enum { LOAD_RUN, LOAD_HELP, LOAD_VERSION, LOAD_FAILED } LoadResult;

/* Flags win over variables, variables over the config file, and the file over the defaults. */
LoadResult settings_load(Settings *settings, int argc, char *const *argv, SettingError *error);

void settings_print_help(FILE *out);
