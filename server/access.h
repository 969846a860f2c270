/* Who may make a call. */
#pragma once

#include "api/call.h"

#include <nettle/sha2.h>

/* Only its digest is compared, so the time taken tells nothing of a token, not even its length. */
typedef struct {
    bool set;
    uint8_t digest[SHA256_DIGEST_SIZE];
} Token;

typedef struct {
    Token write, read;
} Guard;

/* Each is NULL if the header is absent. */
typedef struct {
    const char *authorization, *host, *origin;
} Credentials;

/* Checks the tokens, and reads those in files into `token` and `read_token`. Logs the cause of a failure. */
bool tokens_load(Settings *settings);

/* After tokens_load. Makes and keeps a token if one is needed and none is set. Logs the cause of a failure. */
bool guard_init(Guard *guard, const Settings *settings, bool on_loopback);

/* After call_route. Sets the call's `may_write`, or else its problem. */
bool guard_admits(const Guard *guard, const Credentials *credentials, Call *call);
