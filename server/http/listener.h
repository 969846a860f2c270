#pragma once

#include <netdb.h>
#include <stdbool.h>

typedef struct {
    int socket;
    bool on_loopback;
    char address[NI_MAXHOST + NI_MAXSERV + 4]; /* as bound, so with the port that 0 became */
} Listener;

/* Whether it is HOST:PORT, [IPV6]:PORT, or :PORT for every interface. Logs why not. */
bool listener_check_address(const char *address);

/* `address` has been checked. Logs the cause of a failure. */
bool listener_open(Listener *listener, const char *address);
