/* Files in the data directory. Failures leave errno set. */
#pragma once

#include "config/settings.h"

#include <sys/types.h>

typedef struct {
    char text[SETTING_TEXT_SIZE + 64];
} FilePath;

FilePath file_path(const char *start, const char *ending);

/* Makes the directory and its parents, for this user alone. */
bool directory_make(const char *path);

/* Reads at most `capacity` bytes. -1 on failure. */
ssize_t file_read_start(const char *path, void *bytes, size_t capacity);

/* Moves a complete draft to its name, durably, so that a crash leaves the whole file or none. */
bool file_publish(const char *draft, const char *path);

/* An empty file of mode 0600, in place of any that is there. */
bool file_create_draft(const char *path);

/* A draft with these bytes, published. */
bool file_create_private(const char *path, const void *bytes, size_t size);
