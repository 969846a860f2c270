#include "server/exchange.h"

#include "api/field.h"
#include "api/inflate.h"
#include "planner/array.h"
#include "server/actions.h"
#include "server/log.h"

#include <malloc.h>

/* Smaller bodies and replies are bounded by the number of connections, and go through even when memory is short. */
enum { UNCOUNTED_BYTES = 16384 };

/* Bytes for each unit of work. A few bytes can describe a large map, so every upload goes to the pool. */
enum { WEIGHED_BYTES = 32, PARSED_BYTES = 4, WRITTEN_BYTES = 32, LEAST_UPLOAD_WORK = 100000 };

/* Translating a layout file takes many times its size, which would stay in the heap of each thread that did so. */
enum { TRIMMED_AFTER_BYTES = 1 << 20 };

/* One byte may inflate to a thousand. */
enum { WORK_PER_COMPRESSED_BYTE = 32 };

static bool set_reservation(Exchange *exchange, size_t bytes, bool may_refuse) {
    SearchPool *memory = &exchange->daemon->host.searches;
    const size_t counted = bytes > UNCOUNTED_BYTES ? bytes : 0;
    if (may_refuse && counted > exchange->reserved_bytes) {
        if (!search_pool_reserve(memory, counted - exchange->reserved_bytes)) {
            return problem_no_memory(&exchange->call.problem);
        }
    } else if (counted != exchange->reserved_bytes) {
        search_pool_adjust(memory, exchange->reserved_bytes, counted);
    }
    exchange->reserved_bytes = counted;
    return true;
}

static void name_request(Exchange *exchange) {
    const char *given = exchange->head.request_id;
    if (!given || !id_from_text((Text){given, strlen(given)}, &exchange->id)) {
        *format_number(exchange->id.text, exchange->daemon->next_request++) = '\0';
    }
}

void exchange_begin(Exchange *exchange, Daemon *daemon, const RequestHead *head) {
    *exchange =
        (Exchange){.call.settings = daemon->settings, .head = *head, .daemon = daemon, .started_ns = uv_hrtime()};
    Call *call = &exchange->call;
    call->budget = &daemon->host.searches.budget;
    call->if_none_match = head->if_none_match;
    name_request(exchange);
    const bool routed = call_route(call, head->method, head->target, head->if_match);
    if (!guard_admits(&daemon->guard, &head->credentials, call) || !routed ||
        !call_admits_body(call, head->content_length) ||
        !encoding_is_compressed(head->content_encoding, &call->compressed, &call->problem)) {
        return;
    }
    if (daemon->stopping && call->endpoint->access != ACCESS_PUBLIC) {
        problem_set(&call->problem, PROBLEM_UNAVAILABLE, "The daemon is stopping.");
    }
}

void exchange_receive(Exchange *exchange, const char *bytes, size_t count) {
    Call *call = &exchange->call;
    const size_t size = call->body.size + count;
    if (!call->problem.code && call_admits_body(call, size) && set_reservation(exchange, size, true)) {
        buffer_add(&call->body, bytes, count);
    }
}

static void account(Exchange *exchange) {
    const Call *call = &exchange->call;
    const uint64_t duration_ns = uv_hrtime() - exchange->started_ns;
    const bool changes_maps = call->reply.status < 300 && !call->query.dry_run &&
                              (call->endpoint->action == ACTION_PUT_MAP || call->endpoint->action == ACTION_DELETE_MAP);
    const LogLevel level = call->problem.code == PROBLEM_NO_MEMORY ? LOG_WARN : changes_maps ? LOG_INFO : LOG_DEBUG;
    metrics_count_request(&exchange->daemon->metrics, call->endpoint, call->reply.status, duration_ns);
    if (log_enabled(level)) {
        /* Without the query, where a client may have put a token by mistake. */
        const RequestHead *head = &exchange->head;
        log_write(level, exchange->id.text, "%s %s %u%s%s in %.3f ms",
                  log_excerpt(head->method, strlen(head->method)).text,
                  log_excerpt(head->target, strcspn(head->target, "?")).text, call->reply.status,
                  call->problem.code ? " " : "", problem_name(&call->problem), (double)duration_ns / 1e6);
    }
}

void exchange_refuse(Exchange *exchange) {
    call_write(&exchange->call);
    account(exchange);
}

static Exchange *exchange_of(Job *job) {
    return CONTAINER_OF(job, Exchange, job);
}

static void queue_job(Exchange *exchange, bool (*run)(Job *, int64_t *), void (*finish)(Job *), size_t work) {
    exchange->job = (Job){.run = run, .finish = finish, .unsliced_work = (int64_t)work};
    job_queue_push(&exchange->daemon->host.jobs, &exchange->job);
}

static bool run_write(Job *job, int64_t *work) {
    *work -= job->unsliced_work;
    call_write(&exchange_of(job)->call);
    return true;
}

/* A slow reader then holds the reply, and no map or route. */
static void finish_write(Job *job) {
    Exchange *exchange = exchange_of(job);
    Call *call = &exchange->call;
    if (exchange->staging.stored.grid) {
        store_unstage(&exchange->daemon->store, &exchange->staging);
    }
    effects_free(&call->effects);
    command_free(&call->command);
    set_reservation(exchange, call->reply.body.size, false);
    if (exchange->stream && !call->problem.code) {
        call->reply.status = 200;
        call->reply.content_type = "text/event-stream";
    }
    account(exchange);
    exchange->ready(exchange);
}

static void write_reply(Exchange *exchange) {
    Call *call = &exchange->call;
    const size_t size = call_reply_size(call);
    set_reservation(exchange, size, call->endpoint && call->endpoint->access != ACCESS_WRITE);
    queue_job(exchange, run_write, finish_write, size / WRITTEN_BYTES + call->command.delta.count);
}

static void after_commit(Waiter *waiter) {
    Exchange *exchange = CONTAINER_OF(waiter, Exchange, waiter);
    if (waiter->failed) {
        refuse_unstored(&exchange->call);
    }
    write_reply(exchange);
}

static void await_commit(Exchange *exchange) {
    exchange->waiter = action_waiter(exchange->daemon, &exchange->call, exchange->failures_before);
    exchange->waiter.done = after_commit;
    if (!store_wait(&exchange->daemon->store, &exchange->waiter)) {
        write_reply(exchange);
    }
}

static void after_command(Effects *effects) {
    await_commit(CONTAINER_OF(effects, Exchange, call.effects));
}

static void act(Exchange *exchange) {
    Call *call = &exchange->call;
    exchange->failures_before = exchange->daemon->sites.failures;
    call->command.now_ms = store_clock_ms(&exchange->daemon->store);
    Tenant *tenant = action_perform(exchange->daemon, call);
    if (tenant && call->endpoint->action == ACTION_EVENTS) {
        EventLog *log = tenant_events(tenant);
        exchange->stream = log ? stream_open(log, call->query.style, exchange->head.last_event_id) : NULL;
        if (!exchange->stream) {
            problem_no_memory(&call->problem);
        }
    } else if (tenant) {
        site_apply(tenant->site, &call->command, &call->effects, after_command);
        return;
    }
    await_commit(exchange);
}

static void after_staging(Staging *staging) {
    Exchange *exchange = CONTAINER_OF(staging, Exchange, staging);
    if (staging->complete) {
        act(exchange);
    } else {
        refuse_unstored(&exchange->call);
        write_reply(exchange);
    }
}

static void stage_upload(Exchange *exchange) {
    Call *call = &exchange->call;
    exchange->staging = (Staging){.upload = call->command.survey.grid, .done = after_staging};
    set_reservation(exchange, 0, false);
    if (!store_stage(&exchange->daemon->store, &exchange->staging)) {
        problem_no_memory(&call->problem);
        write_reply(exchange);
    }
}

static bool run_read(Job *job, int64_t *work) {
    Call *call = &exchange_of(job)->call;
    const bool is_large_upload = call->endpoint->body == BODY_MAP && call->body.size > TRIMMED_AFTER_BYTES;
    *work -= job->unsliced_work;
    call_read(call);
    if (is_large_upload) {
        malloc_trim(0);
    }
    return true;
}

static void finish_read(Job *job) {
    Exchange *exchange = exchange_of(job);
    if (exchange->call.problem.code) {
        write_reply(exchange);
    } else if (exchange->call.command.survey.grid && !exchange->call.command.dry_run) {
        stage_upload(exchange);
    } else {
        act(exchange);
    }
}

static bool run_weigh(Job *job, int64_t *work) {
    *work -= job->unsliced_work;
    call_weigh(&exchange_of(job)->call);
    return true;
}

static void finish_weigh(Job *job) {
    Exchange *exchange = exchange_of(job);
    const Call *call = &exchange->call;
    if (call->problem.code || !set_reservation(exchange, call->body.size + call->tree_bytes, true)) {
        write_reply(exchange);
    } else {
        queue_job(exchange, run_read, finish_read,
                  call->body.size / PARSED_BYTES + (call->endpoint->body == BODY_MAP ? LEAST_UPLOAD_WORK : 0));
    }
}

void exchange_run(Exchange *exchange, void (*ready)(Exchange *exchange)) {
    Call *call = &exchange->call;
    const size_t size = call->body.size;
    exchange->ready = ready;
    call->command.now_ms = store_clock_ms(&exchange->daemon->store);
    if (call->problem.code) {
        write_reply(exchange);
    } else {
        queue_job(exchange, run_weigh, finish_weigh,
                  call_is_compressed(call) ? size * WORK_PER_COMPRESSED_BYTE : size / WEIGHED_BYTES);
    }
    scheduler_pump(&exchange->daemon->scheduler);
}

void exchange_end(Exchange *exchange) {
    if (exchange->stream) {
        stream_close(exchange->stream);
    }
    set_reservation(exchange, 0, false);
    call_free(&exchange->call);
}
