/* Every setting is one row of one table, which gives it a flag, a variable, a config file key and its help. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLEETPATH_VERSION "0.1.0"

enum { SETTING_TEXT_SIZE = 1024 };

typedef enum { LOG_ERROR, LOG_WARN, LOG_INFO, LOG_DEBUG, LOG_TRACE } LogLevel;
typedef enum { LOG_AS_TEXT, LOG_AS_JSON } LogFormat;

typedef struct {
    uint64_t max_upload_bytes, max_body_bytes, max_json_values, max_json_depth;
    uint64_t max_map_cells, max_delta_cells, max_reports;
    uint64_t max_maps, max_sessions, max_kinds, max_connections;
    uint64_t request_timeout_s, idle_timeout_s, memory_mb;
} Limits;

typedef struct {
    char config[SETTING_TEXT_SIZE];
    char listen[SETTING_TEXT_SIZE];
    char data_dir[SETTING_TEXT_SIZE];
    char backup[SETTING_TEXT_SIZE];
    char token[SETTING_TEXT_SIZE], token_file[SETTING_TEXT_SIZE];
    char read_token[SETTING_TEXT_SIZE], read_token_file[SETTING_TEXT_SIZE];
    uint64_t threads;
    uint64_t log_level;  /* a LogLevel */
    uint64_t log_format; /* a LogFormat */
    Limits limits;
} Settings;

typedef enum { SETTING_TEXT, SETTING_NUMBER, SETTING_CHOICE } SettingKind;

typedef struct {
    const char *name; /* the config file key; the flag has dashes, the variable capitals and FLEETPATH_ */
    SettingKind kind;
    size_t offset;
    const char *initial;
    const char *form; /* for the help; a choice's words, split by | */
    uint64_t least, most;
    const char *help;
} Setting;

extern const Setting SETTINGS[];
extern const size_t SETTING_COUNT;

typedef struct {
    char text[SETTING_TEXT_SIZE + 256];
} SettingError;

Settings settings_defaults(void);

/* Takes dashes for underscores, in either case. */
const Setting *setting_find(const char *name);

/* `origin` names the flag, variable or line for the error. */
bool setting_assign(Settings *settings, const Setting *setting, const char *value, const char *origin,
                    SettingError *error);

bool setting_is_limit(const Setting *setting);
uint64_t setting_number(const Settings *settings, const Setting *setting);
