#include "config/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(field, initial, form, help)                                                                               \
    { #field, SETTING_TEXT, offsetof(Settings, field), initial, form, 0, 0, help }
#define CHOICE(field, initial, words, help)                                                                            \
    { #field, SETTING_CHOICE, offsetof(Settings, field), initial, words, 0, 0, help }
#define NUMBER(field, initial, least, most, help)                                                                      \
    { #field, SETTING_NUMBER, offsetof(Settings, field), initial, "N", least, most, help }
#define LIMIT(field, initial, least, most, help)                                                                       \
    { #field, SETTING_NUMBER, offsetof(Settings, limits.field), initial, "N", least, most, help }

const Setting SETTINGS[] = {
    TEXT(config, "", "FILE", "A file of key = value lines to read."),
    TEXT(listen, "127.0.0.1:8080", "HOST:PORT", "Where to listen. Port 0 takes any free port."),
    TEXT(data_dir, "fleetpath-data", "DIR", "Where maps and sessions are kept."),
    TEXT(backup, "", "FILE", "Copy the store to this new file and exit. The daemon may be running."),
    TEXT(token, "", "TOKEN", "The bearer token that reads and writes."),
    TEXT(token_file, "", "FILE", "A file that holds that token."),
    TEXT(read_token, "", "TOKEN", "A bearer token that only reads."),
    TEXT(read_token_file, "", "FILE", "A file that holds that token."),
    NUMBER(threads, "0", 0, 256, "Threads for long work. 0 is one more than there are cores."),
    CHOICE(log_level, "info", "error|warn|info|debug|trace", "debug logs each request, and trace each node searched."),
    CHOICE(log_format, "text", "text|json", "The form of the lines on standard error."),
    LIMIT(max_upload_bytes, "536870912", 1, UINT32_MAX, "The size of an uploaded map."),
    LIMIT(max_body_bytes, "134217728", 1, UINT32_MAX, "The size of any other request body."),
    LIMIT(max_json_values, "8000000", 1, UINT32_MAX, "The values in a JSON body."),
    LIMIT(max_json_depth, "32", 6, 1024, "How deeply a JSON body nests."),
    LIMIT(max_map_cells, "100000000", 1, 268435456, "The cells of one map."),
    LIMIT(max_delta_cells, "4000000", 1, UINT32_MAX, "The cells that one delta names."),
    LIMIT(max_reports, "20000", 1, 1000000, "The reports in one batch."),
    LIMIT(max_maps, "1000", 1, 1000000, "The maps on this daemon."),
    LIMIT(max_sessions, "100000", 1, 100000000, "The sessions on all maps together."),
    LIMIT(max_kinds, "256", 1, 65536,
          "The kinds of vehicle on one map: those that differ in radius, margin, unknown, type or loaded."),
    LIMIT(max_connections, "10000", 1, 1000000, "The open connections."),
    LIMIT(request_timeout_s, "30", 1, 86400,
          "The time to send a request or take a reply, plus 1 s for each 100 kB. A request may not pause for longer."),
    LIMIT(idle_timeout_s, "300", 1, 86400, "How long a connection may wait between requests."),
    LIMIT(memory_mb, "1536", 8, 16777216, "The memory for maps, sessions, requests and searches together."),
};
const size_t SETTING_COUNT = sizeof SETTINGS / sizeof SETTINGS[0];

static bool same_name(const char *written, const char *name) {
    for (; *name; written++, name++) {
        if ((*written == '-' ? '_' : tolower((unsigned char)*written)) != *name) {
            return false;
        }
    }
    return !*written;
}

const Setting *setting_find(const char *name) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (same_name(name, SETTINGS[i].name)) {
            return &SETTINGS[i];
        }
    }
    return NULL;
}

static bool parse_choice(const char *words, const char *value, uint64_t *index) {
    for (*index = 0; *words; ++*index) {
        const size_t length = strcspn(words, "|");
        if (length == strlen(value) && strncasecmp(words, value, length) == 0) {
            return true;
        }
        words += length + (words[length] == '|');
    }
    return false;
}

static bool parse_number(const Setting *setting, const char *value, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(value, &end, 10);
    return isdigit((unsigned char)*value) && !*end && !errno && *number >= setting->least && *number <= setting->most;
}

bool setting_assign(Settings *settings, const Setting *setting, const char *value, const char *origin,
                    SettingError *error) {
    char *field = (char *)settings + setting->offset;
    uint64_t number = 0;
    if (!*value) {
        /* As from a shell variable that is not set. Going on would drop a token, or put the store in the root. */
        snprintf(error->text, sizeof error->text, "%s is empty; give it a value, or leave it out", origin);
        return false;
    }
    if (setting->kind == SETTING_TEXT) {
        snprintf(error->text, sizeof error->text, "%s is longer than %d bytes", origin, SETTING_TEXT_SIZE - 1);
        return snprintf(field, SETTING_TEXT_SIZE, "%s", value) < SETTING_TEXT_SIZE;
    }
    if (setting->kind == SETTING_CHOICE && !parse_choice(setting->form, value, &number)) {
        snprintf(error->text, sizeof error->text, "%s is \"%.60s\", but must be one of %s", origin, value,
                 setting->form);
        return false;
    }
    if (setting->kind == SETTING_NUMBER && !parse_number(setting, value, &number)) {
        snprintf(error->text, sizeof error->text,
                 "%s is \"%.60s\", but must be a whole number from %" PRIu64 " to %" PRIu64, origin, value,
                 setting->least, setting->most);
        return false;
    }
    memcpy(field, &number, sizeof number);
    return true;
}

Settings settings_defaults(void) {
    Settings settings = {0};
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        SettingError unused;
        setting_assign(&settings, &SETTINGS[i], SETTINGS[i].initial, SETTINGS[i].name, &unused);
    }
    return settings;
}

bool setting_is_limit(const Setting *setting) {
    return setting->offset >= offsetof(Settings, limits);
}

uint64_t setting_number(const Settings *settings, const Setting *setting) {
    uint64_t number = 0;
    memcpy(&number, (const char *)settings + setting->offset, sizeof number);
    return number;
}
