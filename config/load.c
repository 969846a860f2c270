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

static bool is_flag(const char *argument) {
    return strncmp(argument, "--", 2) == 0;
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
        if (argument[0] != '-') {
            /* Not quoted, since it may be a token that lost its flag. */
            snprintf(error->text, sizeof error->text, "argument %d is neither a flag nor a flag's value; see --help",
                     i);
            return LOAD_FAILED;
        }
        const size_t length = strcspn(argument, "=");
        Name flag;
        snprintf(flag.text, sizeof flag.text, "%.*s", (int)length, argument);
        const Setting *setting = is_flag(flag.text) ? setting_find(flag.text + 2) : NULL;
        if (!setting || (!argument[length] && (i + 1 == argc || is_flag(argv[i + 1])))) {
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
    SettingError error;
    FILE *file;
    int line;
    bool failed; /* at `line`, with `error` */
} FileReader;

/* Gives \n for any system's line end, and a space for the no-break space that comes with text copied from a page. */
static int next_letter(FILE *file) {
    const int letter = getc(file);
    if (letter != '\r' && letter != 0xc2) {
        return letter;
    }
    const int next = getc(file);
    if (letter == 0xc2 && next == 0xa0) {
        return ' ';
    }
    if (letter != '\r' || next != '\n') {
        ungetc(next, file);
    }
    return letter == '\r' ? '\n' : letter;
}

/* inih would take an indented line for more of the value above, and the end of a long line for a line of its own. */
static char *next_line(char *line, int size, void *context) {
    FileReader *reader = context;
    int letter = reader->failed ? EOF : next_letter(reader->file);
    if (letter == EOF) {
        return NULL;
    }
    reader->line++;
    int length = 0;
    for (; letter != '\n' && letter != EOF; letter = next_letter(reader->file)) {
        if (!letter || length == size - 2) {
            snprintf(reader->error.text, sizeof reader->error.text, "a line must be UTF-8, and under %d bytes",
                     size - 1);
            reader->failed = true;
            return NULL;
        }
        if (length || !isblank(letter)) {
            line[length++] = (char)letter;
        }
    }
    line[length] = '\0';
    return line;
}

/* Up to the spaces before a # that begins a word. inih has already cut a comment after a semicolon. */
static size_t length_before_comment(const char *text) {
    size_t length = 0;
    for (size_t i = 0; text[i] && (text[i] != '#' || (i && i == length)); i++) {
        length = isblank((unsigned char)text[i]) ? length : i + 1;
    }
    return length;
}

/* Copies the value without its quotes and comment. False if a quote opens it but does not end it. */
static bool unwrap(const char *value, char *bare, size_t size) {
    const bool quoted = *value == '"' || *value == '\'';
    const char *end = quoted ? strchr(value + 1, *value) : value + length_before_comment(value);
    if (!end || (quoted && length_before_comment(end + 1))) {
        return false;
    }
    snprintf(bare, size, "%.*s", (int)(end - value) - quoted, value + quoted);
    return true;
}

static int read_key(void *context, const char *section, const char *key, const char *value) {
    (void)section;
    FileReader *reader = context;
    const Setting *setting = setting_find(key);
    char bare[SETTING_TEXT_SIZE + 1];
    reader->failed = true;
    if (!setting || setting->offset == offsetof(Settings, config)) {
        snprintf(reader->error.text, sizeof reader->error.text, "\"%.60s\" %s; see --help", key,
                 setting ? "cannot be set in a file" : "is not a setting");
    } else if (!unwrap(value, bare, sizeof bare)) {
        snprintf(reader->error.text, sizeof reader->error.text,
                 "%s must end with the quote that it begins with, and hold no ; after a space", setting->name);
    } else {
        reader->failed = !setting_assign(reader->settings, setting, bare, setting->name, &reader->error);
    }
    return true;
}

static bool read_file(Settings *settings, const char *path, SettingError *error) {
    FileReader reader = {.settings = settings, .file = fopen(path, "r")};
    const int broken_line = reader.file ? ini_parse_stream(next_line, &reader, read_key, &reader) : -1;
    const bool unreadable = broken_line < 0 || ferror(reader.file);
    if (unreadable) {
        snprintf(error->text, sizeof error->text, "cannot read %s: %s", path, strerror(errno));
    } else if (broken_line || reader.failed) {
        snprintf(error->text, sizeof error->text, "%s, line %d: %.200s", path, broken_line ? broken_line : reader.line,
                 broken_line ? "expected key = value" : reader.error.text);
    }
    if (reader.file) {
        fclose(reader.file);
    }
    return !unreadable && !broken_line && !reader.failed;
}

/* The flags are read first too, since they name the file, and --help must work whatever the variables hold. */
LoadResult settings_load(Settings *settings, int argc, char *const *argv, SettingError *error) {
    Settings flags = {0};
    const LoadResult result = read_flags(&flags, argc, argv, error);
    if (result != LOAD_RUN) {
        return result;
    }
    const char *path = *flags.config ? flags.config : getenv(variable_name(setting_find("config")).text);
    *settings = settings_defaults();
    const bool read = (!path || !*path || read_file(settings, path, error)) && read_variables(settings, error);
    return read ? read_flags(settings, argc, argv, error) : LOAD_FAILED;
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
