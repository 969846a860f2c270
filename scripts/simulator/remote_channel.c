#include "scripts/simulator/remote_channel.h"

#include "planner/array.h"
#include "scripts/simulator/must.h"

#include <inttypes.h>
#include <sys/random.h>

enum { NOT_FOUND = 404 };
static const long CONNECT_TIMEOUT_S = 10;
static const long REPLY_TIMEOUT_S = 120;

static size_t collect(const char *bytes, size_t size, size_t count, void *context) {
    Buffer *reply = context;
    buffer_add(reply, bytes, size * count);
    return reply->failed ? 0 : size * count;
}

static json_t *send_over_http(Channel *channel, const Request *request) {
    RemoteChannel *remote = CONTAINER_OF(channel, RemoteChannel, channel);
    CURL *curl = remote->curl;
    Buffer url = {0};
    Buffer reply = {0};
    buffer_add_format(&url, "%s/v1/maps/%s%s", remote->root.data, remote->map, request->path);
    curl_easy_setopt(curl, CURLOPT_URL, url.data);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.data);
    if (!request->body.size) {
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply);
    const CURLcode result = curl_easy_perform(curl);
    json_t *json = NULL;
    remote->status = 0;
    if (result == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &remote->status);
        json = channel_read_reply(channel, request, remote->status, (Text){reply.data, reply.size});
    } else {
        channel_fail(channel, "the daemon at %s does not answer: %s.", remote->root.data, curl_easy_strerror(result));
    }
    buffer_free(&url);
    buffer_free(&reply);
    return json;
}

static CURL *new_client(const char *token) {
    CURL *curl = must_have(curl_easy_init());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, REPLY_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    if (token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    return curl;
}

bool remote_channel_open(RemoteChannel *remote, const char *url, const char *token) {
    *remote = (RemoteChannel){.channel.send = send_over_http, .curl = new_client(token)};
    size_t length = strlen(url);
    while (length && url[length - 1] == '/') {
        length--;
    }
    buffer_add_format(&remote->root, "%.*s", (int)length, url);
    uint64_t random = 0;
    if (getrandom(&random, sizeof random, 0) != sizeof random) {
        return channel_fail(&remote->channel, "the system has no random numbers to name a map with.");
    }
    snprintf(remote->map, sizeof remote->map, "sim-%016" PRIx64, random);
    if (reply_discard(send_over_http(&remote->channel, &(Request){"GET", "", {"", 0}}))) {
        return channel_fail(&remote->channel, "the daemon has a map %s already; try again.", remote->map);
    }
    remote->owns_map = remote->status == NOT_FOUND;
    return remote->owns_map;
}

bool remote_channel_close(RemoteChannel *remote) {
    const bool gone = !remote->owns_map ||
                      reply_discard(send_over_http(&remote->channel, &(Request){"DELETE", "?force=true", {"", 0}})) ||
                      remote->status == NOT_FOUND;
    curl_easy_cleanup(remote->curl);
    buffer_free(&remote->root);
    return gone;
}
