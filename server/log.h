/* Lines on standard error, from any thread. Whatever a message holds, it stays on its one line. */
#pragma once

#include "config/settings.h"

/* Before any other thread starts. */
void log_configure(LogLevel level, LogFormat format);

bool log_enabled(LogLevel level);

/* `request` is a request's id, or NULL. */
__attribute__((format(printf, 3, 4))) void log_write(LogLevel level, const char *request, const char *format, ...);
