#include "api/call.h"

#include "api/formats/upload.h"
#include "api/handlers.h"
#include "api/inflate.h"
#include "api/json_body.h"
#include "api/json_memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { SMALL_REPLY_BYTES = 512 };

typedef struct {
    Text noun, text;
} RawId;

typedef struct {
    RawId map, member;
} RawIds;

static bool path_matches(const char *pattern, Text path, RawIds *ids) {
    const char *at = path.data;
    const char *end = path.data + path.size;
    *ids = (RawIds){0};
    while (*pattern && at < end) {
        if (*pattern == '{') {
            RawId *id = pattern[1] == 'm' ? &ids->map : &ids->member;
            Text rest = {at, (size_t)(end - at)};
            id->noun = (Text){pattern + 1, strcspn(pattern + 1, "}")};
            id->text = text_equals(id->noun, "file") ? rest : text_split(&rest, '/');
            at += id->text.size;
            pattern += id->noun.size + 2;
        } else if (*pattern++ != *at++) {
            return false;
        }
    }
    return !*pattern && at == end;
}

/* Each segment is decoded alone, so an encoded slash or NUL cannot change the path. */
static bool read_id(Call *call, RawId found, Id *id) {
    const Text raw = found.text;
    char storage[sizeof id->text];
    Text decoded;
    const bool is_name = text_equals(found.noun, "station") || text_equals(found.noun, "file");
    return !raw.data ||
           (percent_decode(raw, storage, sizeof storage, &decoded) &&
            (is_name ? name_from_text : id_from_text)(decoded, id)) ||
           problem_set(&call->problem, PROBLEM_BAD_ID, "The %.*s id \"%.*s\" must be %s", (int)found.noun.size,
                       found.noun.data, excerpt_length(raw.size), raw.data,
                       is_name ? NAME_RULE ", in percent-encoded UTF-8." : ID_RULE);
}

static bool refuse_route(Call *call, const char *method, Text path) {
    char *allow = call->reply.allow;
    for (size_t i = 0; i < ENDPOINT_COUNT; i++) {
        RawIds ids;
        if (path_matches(ENDPOINTS[i].pattern, path, &ids)) {
            const size_t used = strlen(allow);
            snprintf(allow + used, sizeof call->reply.allow - used, "%s%s", used ? ", " : "", ENDPOINTS[i].method);
        }
    }
    if (*allow) {
        return problem_set(&call->problem, PROBLEM_WRONG_METHOD, "%.*s takes %s, not %.20s.", excerpt_length(path.size),
                           path.data, allow, method);
    }
    return problem_set(&call->problem, PROBLEM_NO_PATH, "There is no call at %.*s. GET /openapi.yaml lists them all.",
                       excerpt_length(path.size), path.data);
}

static bool read_if_match(Call *call, const char *header) {
    Expectation *expectation = &call->command.expectation;
    const CommandKind kind = call->endpoint->command;
    const bool changes_map = call->endpoint->access == ACCESS_WRITE && kind != COMMAND_REPORT;
    if (!changes_map) {
        return call->endpoint->access != ACCESS_WRITE ||
               problem_set(&call->problem, PROBLEM_UNSUPPORTED,
                           "If-Match works on changes to a map. A session has seq instead.");
    }
    Text rest = text_trim((Text){header, strlen(header)});
    expectation->required = true;
    expectation->any_version = text_equals(rest, "*");
    while (rest.size && !expectation->any_version) {
        /* Proxies that compress a reply weaken its tag, though the version still names one state of the map. */
        Text tag = text_trim(text_split(&rest, ','));
        tag = text_after(tag, text_starts_with(tag, "W/") ? 2 : 0);
        if (tag.size >= 2 && tag.data[0] == '"' && tag.data[tag.size - 1] == '"') {
            tag = (Text){tag.data + 1, tag.size - 2};
        }
        if (expectation->count < COMMAND_MAX_EXPECTED &&
            text_to_number(tag, &expectation->versions[expectation->count])) {
            expectation->count++;
        }
    }
    return true;
}

bool call_route(Call *call, const char *method, const char *target, const char *if_match) {
    Text query = {target, strlen(target)};
    const Text path = text_split(&query, '?');
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (size_t i = 0; i < ENDPOINT_COUNT; i++) {
        RawIds ids;
        if (strcmp(ENDPOINTS[i].method, wanted) == 0 && path_matches(ENDPOINTS[i].pattern, path, &ids)) {
            call->endpoint = &ENDPOINTS[i];
            call->command.kind = ENDPOINTS[i].command;
            return read_id(call, ids.map, &call->map) && read_id(call, ids.member, &call->member) &&
                   query_read(query, ENDPOINTS[i].parameters, &call->query, &call->problem) &&
                   (!if_match || read_if_match(call, if_match));
        }
    }
    return refuse_route(call, method, path);
}

static uint64_t most_body_bytes(const Call *call) {
    const Limits *limits = &call->settings->limits;
    return call->endpoint->body == BODY_MAP ? limits->max_upload_bytes : limits->max_body_bytes;
}

bool call_admits_body(Call *call, uint64_t bytes) {
    const bool upload = call->endpoint->body == BODY_MAP;
    const uint64_t most = most_body_bytes(call);
    return bytes <= most ||
           problem_set(&call->problem, PROBLEM_TOO_LARGE, "The body is over the limit of %" PRIu64 " bytes (%s).", most,
                       upload ? "max_upload_bytes" : "max_body_bytes");
}

static Text body_text(const Call *call) {
    return (Text){call->body.data ? call->body.data : "", call->body.size};
}

bool call_is_compressed(const Call *call) {
    return call->endpoint->body != BODY_NONE && (call->compressed || body_is_gzip(body_text(call)));
}

static bool decompress(Call *call) {
    size_t size = 0;
    if (!inflate_measure(body_text(call), most_body_bytes(call), &size, &call->problem) ||
        !call_admits_body(call, size)) {
        return false;
    }
    if (!budget_take(call->budget, size)) {
        return problem_no_memory(&call->problem);
    }
    const bool inflated = inflate_body(&call->body, size, &call->problem);
    budget_adjust(call->budget, size, 0);
    return inflated;
}

bool call_weigh(Call *call) {
    const BodyKind kind = call->endpoint->body;
    if (call->body.failed) {
        return problem_no_memory(&call->problem);
    }
    if (call_is_compressed(call) && !decompress(call)) {
        return false;
    }
    const bool is_json = kind == BODY_JSON || (kind == BODY_MAP && upload_is_json(body_text(call)));
    return !is_json || json_body_weigh(body_text(call), &call->settings->limits, &call->tree_bytes, &call->problem);
}

bool call_read(Call *call) {
    const Endpoint *endpoint = call->endpoint;
    const Query *query = &call->query;
    Command *command = &call->command;
    command->wishes = (Wishes){.since = query->since,
                               .cells_meant = query->cells_meant,
                               .smooth = query->style.form == TRACE_SMOOTH,
                               .records = query->trace,
                               .sketch = query->search,
                               .force = query->force};
    command->dry_run = query->dry_run;
    command->survey.same_frame = query->same_frame;
    bool read = true;
    json_slab_open(call->tree_bytes);
    if (endpoint->body == BODY_MAP) {
        const Reader reader = {&call->settings->limits, call->budget, &call->problem, &call->warnings, command->now_ms};
        read = upload_read(body_text(call), &reader, &command->survey) &&
               (!call->warnings.failed || problem_no_memory(&call->problem));
    } else if (endpoint->body == BODY_JSON) {
        json_t *root = json_body_parse(body_text(call), &call->problem);
        read = root && endpoint->read(call, root);
        json_decref(root);
    } else if (endpoint->read) {
        read = endpoint->read(call, NULL);
    }
    json_slab_close();
    buffer_free(&call->body);
    return read;
}

size_t call_reply_size(const Call *call) {
    const bool sized = !call->problem.code && call->effects.status == STATUS_OK && call->endpoint->reply_size;
    return SMALL_REPLY_BYTES + (sized ? call->endpoint->reply_size(call) : 0);
}

bool call_fail_no_map(Call *call) {
    return problem_set(&call->problem, PROBLEM_NO_MAP, "There is no map \"%s\". Upload one with PUT /v1/maps/%s.",
                       call->map.text, call->map.text);
}

void call_write(Call *call) {
    Reply *reply = &call->reply;
    reply->status = 200;
    reply->content_type = "application/json";
    if (!call->problem.code && call->effects.status != STATUS_OK) {
        explain_effects(call);
    }
    if (!call->problem.code && call->endpoint->write) {
        call->endpoint->write(call);
    } else if (!call->problem.code) {
        reply->status = 204;
        reply->content_type = NULL;
    }
    if (reply->body.failed) {
        problem_set(&call->problem, PROBLEM_NO_MEMORY,
                    "The request took effect, but there is no memory for its reply. Read the routes with ?since.");
    }
    if (call->problem.code) {
        buffer_free(&reply->body);
        reply->status = problem_status(&call->problem);
        reply->content_type = "application/problem+json";
        buffer_add_json(&reply->body, problem_to_json(&call->problem));
        buffer_add_text(&reply->body, "\n");
    }
    delta_free(&call->command.delta);
}

void call_free(Call *call) {
    effects_free(&call->effects);
    command_free(&call->command);
    buffer_free(&call->body);
    buffer_free(&call->warnings);
    buffer_free(&call->reply.body);
    free(call->refused);
    for (size_t i = 0; i < call->map_count; i++) {
        frame_release(call->maps[i].frame);
    }
    free(call->maps);
}
