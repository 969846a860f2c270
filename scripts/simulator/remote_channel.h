/* A channel to a running daemon, and to a map of its own there. */
#pragma once

#include "scripts/simulator/channel.h"

#include <curl/curl.h>

typedef struct {
    Channel channel;
    CURL *curl;
    Buffer root; /* the daemon's address, with no slash at its end */
    char map[32];
    long status; /* of the last reply, or 0 */
    bool owns_map;
} RemoteChannel;

/* Picks an id that the daemon has no map under. `token` may be NULL. Close it even if this fails. */
bool remote_channel_open(RemoteChannel *remote, const char *url, const char *token);

/* Deletes the map. False if it may have been left behind. */
bool remote_channel_close(RemoteChannel *remote);
