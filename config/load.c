#include "config/load.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[64];
} Name;

static Name flag_name(const Setting *setting) {
    Name name;
    snprintf(name.text, sizeof name.text, "--%s", setting->name);
    for (char *letter = strchr(name.text, '_'); letter; letter = strchr(letter, '_')) {
        *letter = '-';
    }
    return name;
}

static Name variable_name(const Setting *setting) {
    Name name;
    snprintf(name.text, sizeof name.text, "FLEETPATH_%s", setting->name);
    for (char *letter = name.text; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return name;
}

static bool read_variables(Settings *settings, SettingError *error) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const Name name = variable_name(&SETTINGS[i]);
        const char *value = getenv(name.text);
        if (value && *value && !setting_assign(settings, &SETTINGS[i], value, name.text, error)) {
            return false;
        }
    }
    return true;
}

static LoadResult read_flags(Settings *settings, int argc, char *const *argv, SettingError *error) {
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            return LOAD_HELP;
        }
        if (strcmp(argument, "--version") == 0) {
            return LOAD_VERSION;
        }
        const size_t length = strcspn(argument, "=");
        Name flag;
        snprintf(flag.text, sizeof flag.text, "%.*s", (int)length, argument);
        const Setting *setting = strncmp(flag.text, "--", 2) == 0 ? setting_find(flag.text + 2) : NULL;
        if (!setting || (!argument[length] && i + 1 == argc)) {
            snprintf(error->text, sizeof error->text, "%s %s; see --help", flag.text,
                     setting ? "needs a value" : "is not a flag");
            return LOAD_FAILED;
        }
        if (!setting_assign(settings, setting, argument[length] ? argument + length + 1 : argv[++i], flag.text,
                            error)) {
            return LOAD_FAILED;
        }
    }
    return LOAD_RUN;
}

typedef struct {
    Settings *settings;
    SettingError first_error;
    FILE *file;
    int line, error_line;
} FileReader;

/* Indentation goes, since inih would take an indented line for more of the value above. */
static char *next_line(char *line, int size, void *context) {
    FileReader *reader = context;
    if (!fgets(line, size, reader->file)) {
        return NULL;
    }
    reader->line++;
    const char *text = line + strspn(line, " \t");
    return memmove(line, text, strlen(text) + 1);
}

static int read_key(void *context, const char *section, const char *key, const char *value) {
    (void)section;
    FileReader *reader = context;
    const Setting *setting = setting_find(key);
    char unquoted[SETTING_TEXT_SIZE + 1];
    const size_t length = strlen(value);
    const bool quoted = length > 1 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    snprintf(unquoted, sizeof unquoted, "%.*s", (int)length - 2 * quoted, value + quoted);
    SettingError error;
    snprintf(error.text, sizeof error.text, "\"%.60s\" is not a setting; see --help", key);
    const bool taken = setting && setting_assign(reader->settings, setting, unquoted, setting->name, &error);
    if (!taken && !reader->error_line) {
        reader->first_error = error;
        reader->error_line = reader->line;
    }
    return taken;
}

static bool read_file(Settings *settings, const char *path, SettingError *error) {
    FileReader reader = {.settings = settings, .file = fopen(path, "r")};
    const int line = reader.file ? ini_parse_stream(next_line, &reader, read_key, &reader) : -1;
    const bool unreadable = line < 0 || ferror(reader.file);
    if (unreadable) {
        snprintf(error->text, sizeof error->text, "cannot read %s: %s", path, strerror(errno));
    } else if (line) {
        snprintf(error->text, sizeof error->text, "%s, line %d: %.200s", path, line,
                 line == reader.error_line ? reader.first_error.text
                                           : "expected key = value, in UTF-8 and under 200 bytes");
    }
    if (reader.file) {
        fclose(reader.file);
    }
    return !unreadable && !line;
}

static LoadResult read_overrides(Settings *settings, int argc, char *const *argv, SettingError *error) {
    return read_variables(settings, error) ? read_flags(settings, argc, argv, error) : LOAD_FAILED;
}

LoadResult settings_load(Settings *settings, int argc, char *const *argv, SettingError *error) {
    *settings = settings_defaults();
    const LoadResult result = read_overrides(settings, argc, argv, error);
    if (result != LOAD_RUN || !*settings->config) {
        return result;
    }
    const Settings overridden = *settings;
    *settings = settings_defaults();
    return read_file(settings, overridden.config, error) ? read_overrides(settings, argc, argv, error) : LOAD_FAILED;
}

void settings_print_help(FILE *out) {
    fputs("Usage: fleetpathd [--flag VALUE]...\n\n"
          "Plans routes for a warehouse fleet, over HTTP.\n\n"
          "Each setting is a flag, a variable, and a key in the config file (log_level = debug).\n"
          "A flag wins over a variable, and a variable over the file.\n",
          out);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const Setting *setting = &SETTINGS[i];
        fprintf(out, "\n  %s %s, %s\n      %s%s%s\n", flag_name(setting).text, setting->form,
                variable_name(setting).text, setting->help, *setting->initial ? " Default: " : "", setting->initial);
    }
    fputs("\n  --help, --version\n", out);
}
