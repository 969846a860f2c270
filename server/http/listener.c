#include "server/http/listener.h"

#include "api/buffer.h"
#include "server/log.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

/* The kernel lowers it to net.core.somaxconn. */
enum { BACKLOG = 65535 };

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6) {
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)(const void *)address)->sin6_addr);
    }
    return ntohl(((const struct sockaddr_in *)(const void *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
           IN_LOOPBACKNET;
}

static bool bind_to(Listener *listener, struct addrinfo *place) {
    const int on = 1;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    listener->socket = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->socket < 0 || setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener->socket, place->ai_addr, place->ai_addrlen) != 0 || listen(listener->socket, BACKLOG) != 0 ||
        getsockname(listener->socket, place->ai_addr, &place->ai_addrlen) != 0 ||
        getnameinfo(place->ai_addr, place->ai_addrlen, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        return false;
    }
    snprintf(listener->address, sizeof listener->address, place->ai_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host,
             port);
    listener->on_loopback = is_loopback(place->ai_addr);
    return true;
}

bool listener_check_address(const char *address) {
    const char *colon = strrchr(address, ':');
    uint64_t port = 0;
    if (!colon || !text_to_number((Text){colon + 1, strlen(colon + 1)}, &port) || port > UINT16_MAX) {
        log_write(LOG_ERROR, NULL, "listen is \"%s\", but must be HOST:PORT, such as 127.0.0.1:8080", address);
        return false;
    }
    return true;
}

bool listener_open(Listener *listener, const char *address) {
    const char *colon = strrchr(address, ':');
    const bool bracketed = address[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracketed, address + bracketed);
    const struct addrinfo hints = {.ai_family = bracketed ? AF_INET6 : AF_INET,
                                   .ai_socktype = SOCK_STREAM,
                                   .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    struct addrinfo *place = NULL;
    const int unresolved = getaddrinfo(*host ? host : NULL, colon + 1, &hints, &place);
    const bool bound = !unresolved && bind_to(listener, place);
    if (!bound) {
        log_write(LOG_ERROR, NULL, "cannot listen on %s: %s; choose another address with --listen", address,
                  unresolved ? gai_strerror(unresolved) : strerror(errno));
    }
    if (place) {
        freeaddrinfo(place);
    }
    return bound;
}
