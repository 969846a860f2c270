#include "api/call.h"

#include "api/delta_json.h"
#include "api/field.h"
#include "api/formats/upload.h"
#include "api/json_body.h"

#include <inttypes.h>
#include <stdio.h>

enum { SMALL_REPLY_BYTES = 512 };

typedef struct {
    Text map, session;
} RawIds;

static bool path_matches(const char *pattern, Text path, RawIds *ids) {
    const char *at = path.data;
    const char *end = path.data + path.size;
    *ids = (RawIds){{NULL, 0}, {NULL, 0}};
    while (*pattern && at < end) {
        if (*pattern == '{') {
            Text *id = pattern[1] == 'm' ? &ids->map : &ids->session;
            Text rest = {at, (size_t)(end - at)};
            *id = text_split(&rest, '/');
            at += id->size;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *at++) {
            return false;
        }
    }
    return !*pattern && at == end;
}

/* Each segment is decoded alone, so an encoded slash or NUL is a wrong letter and cannot change the path. */
static bool read_id(Call *call, Text raw, const char *what, Id *id) {
    char storage[sizeof id->text];
    Text decoded;
    return !raw.data || (percent_decode(raw, storage, sizeof storage, &decoded) && id_from_text(decoded, id)) ||
           problem_set(&call->problem, PROBLEM_BAD_ID, "The %s id \"%.*s\" must be " ID_RULE, what,
                       excerpt_length(raw.size), raw.data);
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
            return read_id(call, ids.map, "map", &call->map) && read_id(call, ids.session, "session", &call->session) &&
                   query_read(query, ENDPOINTS[i].parameters, &call->query, &call->problem) &&
                   (!if_match || read_if_match(call, if_match));
        }
    }
    return refuse_route(call, method, path);
}

bool call_admits_body(Call *call, uint64_t bytes) {
    const Limits *limits = &call->settings->limits;
    const bool upload = call->endpoint->body == BODY_MAP;
    const uint64_t most = upload ? limits->max_upload_bytes : limits->max_body_bytes;
    return bytes <= most ||
           problem_set(&call->problem, PROBLEM_TOO_LARGE, "The body is over the limit of %" PRIu64 " bytes (%s).", most,
                       upload ? "max_upload_bytes" : "max_body_bytes");
}

static Text body_text(const Call *call) {
    return (Text){call->body.data ? call->body.data : "", call->body.size};
}

bool call_weigh(Call *call, size_t *bytes) {
    const BodyKind kind = call->endpoint->body;
    *bytes = 0;
    if (call->body.failed) {
        return problem_no_memory(&call->problem);
    }
    const bool is_json = kind == BODY_JSON || (kind == BODY_MAP && upload_is_json(body_text(call)));
    return !is_json || json_body_weigh(body_text(call), &call->settings->limits, bytes, &call->problem);
}

bool call_read(Call *call) {
    const Endpoint *endpoint = call->endpoint;
    bool read = true;
    if (endpoint->body == BODY_MAP) {
        const Reader reader = {&call->settings->limits, call->budget, &call->problem};
        call->command.upload = upload_read(body_text(call), &reader);
        read = call->command.upload != NULL;
    } else if (endpoint->body == BODY_JSON) {
        json_t *root = json_body_parse(body_text(call), &call->problem);
        read = root && endpoint->read(call, root);
        json_decref(root);
    } else if (endpoint->read) {
        read = endpoint->read(call, NULL);
    }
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

static void explain_effects(Call *call) {
    const Effects *effects = &call->effects;
    Problem *problem = &call->problem;
    switch (effects->status) {
    case STATUS_OK:
        break;
    case STATUS_OFF_MAP:
        delta_explain_off_map(&call->command.delta, effects->fault, effects->grid, problem);
        break;
    case STATUS_STALE_VERSION:
        problem_set(problem, PROBLEM_STALE,
                    "The map is at version %" PRIu64 ", which If-Match does not name. Read it again.",
                    effects->version);
        call->reply.etag = effects->version;
        break;
    case STATUS_OTHER_SIZE:
        problem_set(problem, PROBLEM_OTHER_SIZE,
                    "The upload is %d x %d and the map %d x %d, so its sessions, blocks and costs would mean other "
                    "places. Delete the map first, or use another id.",
                    call->command.upload->width, call->command.upload->height, effects->grid->width,
                    effects->grid->height);
        break;
    case STATUS_CLOSED:
        call_fail_no_map(call);
        break;
    default:
        problem_no_memory(problem);
    }
}

void call_write(Call *call) {
    Reply *reply = &call->reply;
    reply->status = 200;
    reply->content_type = "application/json";
    if (!call->problem.code) {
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
    buffer_free(&call->reply.body);
    free(call->refused);
    free(call->maps);
}
