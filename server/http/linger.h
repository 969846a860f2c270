/* Closing a socket with unread bytes resets it, and the client may then lose the reply that says why. A lingering
 * socket reads and discards what is still coming, until the client closes or time is up. */
#pragma once

#include <uv.h>

typedef struct Linger Linger;

typedef struct {
    uv_loop_t *loop;
    Linger *open;
    size_t count;
} Lingerers;

enum { MOST_LINGERERS = 256 };

/* Takes its own descriptor. Does nothing if too many linger. */
void linger_on(Lingerers *lingerers, int socket, uint64_t until_ms);

/* Closes those whose time is up at `now_ms`. */
void lingerers_sweep(Lingerers *lingerers, uint64_t now_ms);
