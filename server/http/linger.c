#include "server/http/linger.h"

#include "planner/array.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <utlist.h>

enum { DISCARD_BYTES = 1 << 20 };

struct Linger {
    uv_poll_t poll;
    Lingerers *lingerers;
    int socket;
    uint64_t until_ms;
    Linger *prev, *next;
};

static void free_linger(uv_handle_t *handle) {
    free(CONTAINER_OF(handle, Linger, poll));
}

static void end(Linger *linger) {
    DL_DELETE(linger->lingerers->open, linger);
    linger->lingerers->count--;
    uv_close((uv_handle_t *)&linger->poll, free_linger);
    close(linger->socket);
}

static void discard(uv_poll_t *poll, int status, int events) {
    (void)events;
    Linger *linger = CONTAINER_OF(poll, Linger, poll);
    const ssize_t count = status < 0 ? 0 : recv(linger->socket, NULL, DISCARD_BYTES, MSG_TRUNC);
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        end(linger);
    }
}

void linger_on(Lingerers *lingerers, int socket, uint64_t until_ms) {
    Linger *linger = lingerers->count < MOST_LINGERERS ? malloc(sizeof *linger) : NULL;
    const int own = linger ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (own < 0 || uv_poll_init(lingerers->loop, &linger->poll, own) != 0) {
        if (own >= 0) {
            close(own);
        }
        free(linger);
        return;
    }
    linger->lingerers = lingerers;
    linger->socket = own;
    linger->until_ms = until_ms;
    DL_APPEND(lingerers->open, linger);
    lingerers->count++;
    uv_poll_start(&linger->poll, UV_READABLE, discard);
}

void lingerers_sweep(Lingerers *lingerers, uint64_t now_ms) {
    Linger *linger = NULL;
    Linger *following = NULL;
    DL_FOREACH_SAFE (lingerers->open, linger, following) {
        if (linger->until_ms <= now_ms) {
            end(linger);
        }
    }
}
