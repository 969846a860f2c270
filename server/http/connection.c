#include "server/http/connection.h"

#include "planner/array.h"
#include "server/http/head.h"

#include <inttypes.h>
#include <stdio.h>
#include <utlist.h>

enum { BYTES_PER_MS = 100, HEARTBEAT_MS = 15000, HURRY_MS = 5000, STREAM_BLOCK_BYTES = 16384 };

/* A refused body this small is read to its end, which keeps the connection. */
enum { DRAINED_BYTES = 65536 };

#define NO_DEADLINE UINT64_MAX

typedef enum { PHASE_IDLE, PHASE_HEAD, PHASE_BODY, PHASE_WORKING, PHASE_READY, PHASE_REPLYING } Phase;

struct Connection {
    Connections *all;
    struct MHD_Connection *link;
    int socket;
    Phase phase;
    bool admitted, suspended, closing, counted, expired;
    uint64_t deadline_ms, heartbeat_ms;
    uint64_t received;
    Buffer target;        /* as sent: libmicrohttpd's own copy is decoded, and cut at a NUL */
    uv_poll_t *departure; /* watches a sleeping stream's client, which libmicrohttpd does not */
    Connection *prev, *next;
    Exchange exchange; /* from PHASE_BODY on */
};

static const Limits *limits_of(const Connection *connection) {
    return &connection->all->daemon->settings->limits;
}

static void allow_time(Connection *connection, uint64_t seconds, uint64_t bytes) {
    const uint64_t allowed_ms = seconds * 1000 + bytes / BYTES_PER_MS;
    const bool hurried = connection->all->daemon->stopping && allowed_ms > HURRY_MS;
    connection->deadline_ms = uv_now(connection->all->loop) + (hurried ? HURRY_MS : allowed_ms);
}

static void suspend(Connection *connection) {
    connection->suspended = true;
    connection->deadline_ms = NO_DEADLINE;
    MHD_suspend_connection(connection->link);
}

static void resume(Connection *connection) {
    if (connection->suspended) {
        connection->suspended = false;
        MHD_resume_connection(connection->link);
        connection->all->run_soon(connection->all->context);
    }
}

static void set_counted(Connection *connection, bool counted) {
    connection->all->requests += (size_t)counted - (size_t)connection->counted;
    connection->counted = counted;
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void end_request(Connection *connection) {
    if (connection->departure) {
        uv_close((uv_handle_t *)connection->departure, free_handle);
        connection->departure = NULL;
    }
    if (connection->phase >= PHASE_BODY) {
        exchange_end(&connection->exchange);
    }
    set_counted(connection, false);
    connection->phase = PHASE_IDLE;
    allow_time(connection, limits_of(connection)->idle_timeout_s, 0);
}

static Connection *connection_open(Connections *all, struct MHD_Connection *link) {
    Connection *connection = calloc(1, sizeof *connection);
    if (connection) {
        connection->all = all;
        connection->link = link;
        connection->socket = MHD_get_connection_info(link, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        connection->admitted = all->admitted < limits_of(connection)->max_connections;
        all->accepted++;
        all->admitted += connection->admitted;
        all->daemon->metrics.connections++;
        allow_time(connection, connection->admitted ? limits_of(connection)->request_timeout_s : 1, 0);
        DL_APPEND(all->open, connection);
    }
    return connection;
}

void connection_notify(void *connections, struct MHD_Connection *link, void **context,
                       enum MHD_ConnectionNotificationCode code) {
    Connections *all = connections;
    Connection *connection = *context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = connection_open(all, link);
        return;
    }
    if (connection) {
        end_request(connection);
        DL_DELETE(all->open, connection);
        all->admitted -= connection->admitted;
        all->daemon->metrics.connections--;
        buffer_free(&connection->target);
        free(connection);
    }
    all->run_soon(all->context);
}

void *connection_take_target(void *connections, const char *target, struct MHD_Connection *link) {
    (void)connections;
    Connection *connection = MHD_get_connection_info(link, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!connection) {
        return NULL;
    }
    const char *text = target ? target : "";
    connection->phase = PHASE_HEAD;
    connection->target.size = 0;
    buffer_add(&connection->target, text, strlen(text) + 1);
    set_counted(connection, true);
    allow_time(connection, limits_of(connection)->request_timeout_s, 0);
    return connection;
}

void connection_complete(void *connections, struct MHD_Connection *link, void **context,
                         enum MHD_RequestTerminationCode code) {
    (void)connections;
    (void)link;
    (void)code;
    if (*context) {
        end_request(*context);
    }
}

static void wake_stream(void *context) {
    Connection *connection = context;
    uv_poll_stop(connection->departure);
    resume(connection);
}

static void notice_departure(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    const Connection *connection = poll->data;
    stream_end(connection->exchange.stream);
}

static ssize_t read_stream(void *context, uint64_t position, char *bytes, size_t capacity) {
    (void)position;
    Connection *connection = context;
    const ssize_t count = stream_read(connection->exchange.stream, bytes, capacity, wake_stream, connection);
    allow_time(connection, limits_of(connection)->idle_timeout_s, 0);
    connection->heartbeat_ms = uv_now(connection->all->loop) + HEARTBEAT_MS;
    if (count == 0) {
        suspend(connection);
        uv_poll_start(connection->departure, UV_DISCONNECT, notice_departure);
    }
    return count == STREAM_END ? (ssize_t)MHD_CONTENT_READER_END_OF_STREAM : count;
}

static struct MHD_Response *stream_response(Connection *connection) {
    uv_poll_t *departure = malloc(sizeof *departure);
    if (!departure || uv_poll_init(connection->all->loop, departure, connection->socket) != 0) {
        free(departure);
        return NULL;
    }
    departure->data = connection;
    connection->departure = departure;
    set_counted(connection, false);
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream, connection, NULL);
    if (response) {
        MHD_add_response_header(response, "Cache-Control", "no-cache");
        MHD_add_response_header(response, "X-Accel-Buffering", "no");
    }
    return response;
}

typedef void HeaderSink(void *context, const char *name, const char *value);

static void list_headers(const Connection *connection, HeaderSink *add, void *context) {
    const Reply *reply = &connection->exchange.call.reply;
    char etag[24] = "\"";
    *format_number(etag + 1, reply->etag) = '"';
    const bool busy = reply->status == MHD_HTTP_SERVICE_UNAVAILABLE || reply->status == MHD_HTTP_TOO_MANY_REQUESTS;
    const char *const headers[][2] = {
        {"Content-Type", reply->content_type},
        {"X-Request-Id", connection->exchange.id.text},
        {"ETag", reply->etag ? etag : NULL},
        {"Content-Security-Policy", reply->page_policy},
        {"X-Content-Type-Options", reply->page_policy ? "nosniff" : NULL},
        {"Cache-Control", reply->page_policy ? "no-cache" : NULL},
        {"Allow", reply->status == MHD_HTTP_METHOD_NOT_ALLOWED ? reply->allow : NULL},
        {"WWW-Authenticate", reply->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
        {"Retry-After", busy ? "1" : NULL},
        {"Connection", connection->closing || connection->all->daemon->stopping ? "close" : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (headers[i][1]) {
            add(context, headers[i][0], headers[i][1]);
        }
    }
}

static void add_to_response(void *response, const char *name, const char *value) {
    MHD_add_response_header(response, name, value);
}

static void add_to_text(void *text, const char *name, const char *value) {
    buffer_add_format(text, "%s: %s\r\n", name, value);
}

static enum MHD_Result send_reply(Connection *connection) {
    const Exchange *exchange = &connection->exchange;
    const Reply *reply = &exchange->call.reply;
    connection->phase = PHASE_REPLYING;
    allow_time(connection, limits_of(connection)->request_timeout_s, reply->body.size);
    struct MHD_Response *response =
        exchange->stream && !exchange->call.problem.code
            ? stream_response(connection)
            : MHD_create_response_from_buffer(reply->body.size, reply->body.data, MHD_RESPMEM_PERSISTENT);
    if (!response) {
        return MHD_NO;
    }
    list_headers(connection, add_to_response, response);
    const enum MHD_Result result = MHD_queue_response(connection->link, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static void linger(const Connection *connection) {
    Connections *all = connection->all;
    linger_on(&all->lingerers, connection->socket, uv_now(all->loop) + limits_of(connection)->request_timeout_s * 1000);
}

/* libmicrohttpd cannot reply in the middle of a request, so this writes to the socket, which must then be closed. */
static void interrupt(Connection *connection) {
    const Reply *reply = &connection->exchange.call.reply;
    Buffer text = {0};
    connection->closing = true;
    exchange_refuse(&connection->exchange);
    buffer_add_format(&text, "HTTP/1.1 %u %s\r\n", reply->status, MHD_get_reason_phrase_for(reply->status));
    list_headers(connection, add_to_text, &text);
    buffer_add_format(&text, "Content-Length: %zu\r\n\r\n%.*s", reply->body.size, (int)reply->body.size,
                      reply->body.data ? reply->body.data : "");
    send(connection->socket, text.data, text.size, MSG_NOSIGNAL);
    buffer_free(&text);
}

static enum MHD_Result take_head(Connection *connection, const char *method) {
    Exchange *exchange = &connection->exchange;
    Problem *problem = &exchange->call.problem;
    const Head head = head_read(connection->link, method, connection->target.data);
    exchange_begin(exchange, connection->all->daemon, &head.request);
    connection->phase = PHASE_BODY;
    connection->received = 0;
    if (head.fault) {
        problem_set(problem, PROBLEM_BAD_REQUEST, "%s", head.fault);
    } else if (!connection->admitted) {
        problem_set(problem, PROBLEM_UNAVAILABLE,
                    "There are %" PRIu64
                    " connections, which is the limit (max_connections). Reuse one, or close some.",
                    limits_of(connection)->max_connections);
    }
    const bool body_matters = head.chunked || head.expects_continue || head.request.content_length > DRAINED_BYTES;
    connection->closing = problem->code && (head.fault || !connection->admitted || body_matters);
    if (!connection->closing) {
        /* A reply now would end keep-alive. */
        return MHD_YES;
    }
    linger(connection);
    exchange_refuse(exchange);
    return send_reply(connection);
}

/* Bytes earn time, but it cannot be saved up: a large upload that stalls would hold its memory for an hour. */
static void earn_time(Connection *connection, size_t count) {
    const uint64_t earned_ms = (connection->received + count) / BYTES_PER_MS - connection->received / BYTES_PER_MS;
    const uint64_t deadline_ms = connection->deadline_ms + (connection->all->daemon->stopping ? 0 : earned_ms);
    allow_time(connection, limits_of(connection)->request_timeout_s, 0);
    connection->deadline_ms = deadline_ms < connection->deadline_ms ? deadline_ms : connection->deadline_ms;
}

static enum MHD_Result take_body(Connection *connection, const char *bytes, size_t count) {
    Exchange *exchange = &connection->exchange;
    exchange_receive(exchange, bytes, count);
    earn_time(connection, count);
    connection->received += count;
    if (!exchange->call.problem.code || connection->received <= DRAINED_BYTES) {
        return MHD_YES;
    }
    interrupt(connection);
    linger(connection);
    return MHD_NO;
}

static void take_reply(Exchange *exchange) {
    Connection *connection = CONTAINER_OF(exchange, Connection, exchange);
    connection->phase = PHASE_READY;
    resume(connection);
}

enum MHD_Result connection_handle(void *connections, struct MHD_Connection *link, const char *path, const char *method,
                                  const char *version, const char *bytes, size_t *count, void **context) {
    (void)connections;
    (void)link;
    (void)path;
    (void)version;
    Connection *connection = *context;
    if (!connection || connection->target.failed || connection->expired) {
        return MHD_NO;
    }
    if (connection->phase == PHASE_HEAD) {
        return take_head(connection, method);
    }
    if (*count) {
        const size_t taken = *count;
        *count = 0;
        return connection->phase == PHASE_BODY ? take_body(connection, bytes, taken) : MHD_YES;
    }
    if (connection->phase == PHASE_BODY) {
        connection->phase = PHASE_WORKING;
        exchange_run(&connection->exchange, take_reply);
    }
    if (connection->phase == PHASE_WORKING && !connection->suspended) {
        suspend(connection);
    }
    return connection->phase == PHASE_READY ? send_reply(connection) : MHD_YES;
}

static Stream *stream_of(const Connection *connection) {
    return connection->departure ? connection->exchange.stream : NULL;
}

static void refuse_late(Connection *connection) {
    Daemon *daemon = connection->all->daemon;
    Problem *problem = &connection->exchange.call.problem;
    if (connection->phase == PHASE_HEAD) {
        const char *target = connection->target.failed ? "" : connection->target.data;
        exchange_begin(&connection->exchange, daemon, &(RequestHead){.method = "-", .target = target});
        connection->phase = PHASE_BODY;
    }
    if (daemon->stopping) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "The daemon is stopping, and cannot wait for the rest.");
    } else {
        problem_set(problem, PROBLEM_TOO_SLOW, "The request did not arrive within %" PRIu64 " s (request_timeout_s).",
                    limits_of(connection)->request_timeout_s);
    }
    interrupt(connection);
}

/* The timeout of libmicrohttpd counts idle time only, so a client that drips bytes would outlast it. */
static void expire(Connection *connection) {
    if (connection->phase == PHASE_HEAD || connection->phase == PHASE_BODY) {
        refuse_late(connection);
    }
    connection->deadline_ms = NO_DEADLINE;
    connection->expired = true;
    shutdown(connection->socket, SHUT_RDWR);
}

/* libmicrohttpd misses a close that comes together with part of a request, until the socket stirs again. */
static void notice_half_request(const Connection *connection) {
    char byte = 0;
    if (recv(connection->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0) {
        shutdown(connection->socket, SHUT_RD);
    }
}

void connections_sweep(Connections *connections) {
    const uint64_t now_ms = uv_now(connections->loop);
    for (Connection *connection = connections->open; connection; connection = connection->next) {
        if (connection->deadline_ms <= now_ms) {
            expire(connection);
        } else if (connection->phase == PHASE_HEAD || connection->phase == PHASE_BODY) {
            notice_half_request(connection);
        } else if (stream_of(connection) && connection->heartbeat_ms <= now_ms) {
            stream_send_heartbeat(stream_of(connection));
        }
    }
    lingerers_sweep(&connections->lingerers, now_ms);
}

void connections_hurry(Connections *connections) {
    const uint64_t latest_ms = uv_now(connections->loop) + HURRY_MS;
    for (Connection *connection = connections->open; connection; connection = connection->next) {
        if (connection->deadline_ms != NO_DEADLINE && connection->deadline_ms > latest_ms) {
            connection->deadline_ms = latest_ms;
        }
    }
}

bool connections_end_streams(Connections *connections) {
    bool all_running = true;
    for (Connection *connection = connections->open; connection; connection = connection->next) {
        all_running &= !connection->suspended;
        if (stream_of(connection)) {
            stream_end(stream_of(connection));
        }
    }
    return all_running;
}
