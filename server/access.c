#include "server/access.h"

#include "api/json_body.h"
#include "server/files.h"
#include "server/log.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <nettle/base16.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>
#include <uv.h>

enum { RANDOM_BYTES = 24 };

static Token token_of(Text text) {
    Token token = {.set = text.size > 0};
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, text.size, (const uint8_t *)text.data);
    sha256_digest(&hash, sizeof token.digest, token.digest);
    return token;
}

static bool token_equal(const Token *known, const Token *given) {
    return memeql_sec(known->digest, given->digest, sizeof known->digest) && known->set;
}

/* Leaves the token alone in `setting`, without the byte order mark and line ending of an editor. */
static bool take_token(Text text, const char *origin, char setting[SETTING_TEXT_SIZE]) {
    Problem unused;
    bool usable = body_as_text(&text, PROBLEM_BAD_VALUE, &unused);
    text = text_trim(text);
    for (size_t i = 0; i < text.size; i++) {
        usable &= isgraph((unsigned char)text.data[i]) != 0;
    }
    if (!usable || !text.size) {
        log_write(LOG_ERROR, NULL, "%s must hold one token: ASCII letters, digits and punctuation, with no spaces",
                  origin);
        return false;
    }
    memmove(setting, text.data, text.size);
    setting[text.size] = '\0';
    return true;
}

static bool read_token_file(const char *path, char setting[SETTING_TEXT_SIZE]) {
    char text[SETTING_TEXT_SIZE];
    const ssize_t size = file_read_start(path, text, sizeof text);
    if (size < 0 || size == sizeof text) {
        log_write(LOG_ERROR, NULL, "cannot read a token from %s: %s", path, strerror(size < 0 ? errno : EFBIG));
        return false;
    }
    return take_token((Text){text, (size_t)size}, path, setting);
}

static bool load_token(const char *name, char value[SETTING_TEXT_SIZE], const char *path) {
    if (*value && *path) {
        log_write(LOG_ERROR, NULL, "%s and %s_file are both set; keep one", name, name);
        return false;
    }
    return *path ? read_token_file(path, value) : !*value || take_token((Text){value, strlen(value)}, name, value);
}

static bool tokens_differ(const char *token, const char *read_token) {
    if (*token && strcmp(token, read_token) == 0) {
        log_write(LOG_ERROR, NULL, "read_token is the same as token, so it could write; choose another");
        return false;
    }
    return true;
}

bool tokens_load(Settings *settings) {
    return load_token("token", settings->token, settings->token_file) &&
           load_token("read_token", settings->read_token, settings->read_token_file) &&
           tokens_differ(settings->token, settings->read_token);
}

static bool make_token_file(const char *path) {
    uint8_t random[RANDOM_BYTES];
    char text[BASE16_ENCODE_LENGTH(RANDOM_BYTES) + 1];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0) {
        return false;
    }
    base16_encode_update(text, sizeof random, random);
    text[sizeof text - 1] = '\n';
    return file_create_private(path, text, sizeof text);
}

static bool use_own_token(const Settings *settings, char token[SETTING_TEXT_SIZE]) {
    const FilePath path = file_path(settings->data_dir, "/token");
    if (access(path.text, F_OK) != 0 && !make_token_file(path.text)) {
        log_write(LOG_ERROR, NULL, "cannot keep a token in %s: %s", path.text, strerror(errno));
        return false;
    }
    log_write(LOG_WARN, NULL,
              "a token is needed and none is set, so calls must carry the one in %s; read it with: cat %s", path.text,
              path.text);
    return read_token_file(path.text, token) && tokens_differ(token, settings->read_token);
}

bool guard_init(Guard *guard, const Settings *settings, bool on_loopback) {
    char own[SETTING_TEXT_SIZE] = "";
    if (!*settings->token && (*settings->read_token || !on_loopback) && !use_own_token(settings, own)) {
        return false;
    }
    const char *token = *own ? own : settings->token;
    guard->write = token_of((Text){token, strlen(token)});
    guard->read = token_of((Text){settings->read_token, strlen(settings->read_token)});
    return true;
}

/* Any other name could be a stranger's that resolves to loopback. */
static bool names_loopback(const char *host) {
    const bool bracketed = host[0] == '[';
    const size_t length = strcspn(host + bracketed, bracketed ? "]" : ":");
    char name[INET6_ADDRSTRLEN];
    if (length >= sizeof name) {
        return false;
    }
    memcpy(name, host + bracketed, length);
    name[length] = '\0';
    uint8_t address[sizeof(struct in6_addr)];
    if (bracketed) {
        return inet_pton(AF_INET6, name, address) == 1 && memcmp(address, &in6addr_loopback, sizeof address) == 0;
    }
    return (inet_pton(AF_INET, name, address) == 1 && address[0] == IN_LOOPBACKNET) ||
           strcasecmp(name, "localhost") == 0;
}

static bool admits_local(const Credentials *credentials, Problem *problem) {
    static const char SCHEME[] = "http://";
    const char *host = credentials->host;
    const char *origin = credentials->origin;
    if (host && !names_loopback(host)) {
        return problem_set(problem, PROBLEM_FOREIGN_ORIGIN,
                           "Host is \"%.80s\". Without a token the daemon answers only to localhost and loopback "
                           "addresses; set one to use other names.",
                           host);
    }
    const bool own_page = origin && host && strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
                          strcasecmp(origin + strlen(SCHEME), host) == 0;
    return !origin || own_page ||
           problem_set(problem, PROBLEM_FOREIGN_ORIGIN,
                       "Origin is \"%.80s\". Without a token the daemon takes no calls from other sites' pages.",
                       origin);
}

bool guard_admits(const Guard *guard, const Credentials *credentials, Call *call) {
    static const char SCHEME[] = "Bearer ";
    Problem *problem = &call->problem;
    if (!guard->write.set) {
        call->may_write = true;
        return admits_local(credentials, problem);
    }
    const Access needed = call->endpoint ? call->endpoint->access : ACCESS_READ;
    const char *header = credentials->authorization;
    if (needed == ACCESS_PUBLIC) {
        return true;
    }
    if (!header || strncasecmp(header, SCHEME, strlen(SCHEME)) != 0) {
        return problem_set(problem, PROBLEM_UNAUTHORIZED,
                           "Send the daemon's token in the header \"Authorization: Bearer TOKEN\".");
    }
    const Token given = token_of(text_trim(text_after((Text){header, strlen(header)}, strlen(SCHEME))));
    const bool writes = token_equal(&guard->write, &given);
    const bool reads = token_equal(&guard->read, &given);
    if (!writes && !reads) {
        return problem_set(problem, PROBLEM_UNAUTHORIZED, "The token is not this daemon's.");
    }
    call->may_write = writes;
    return writes || needed == ACCESS_READ ||
           problem_set(problem, PROBLEM_READ_ONLY, "This call changes something, so it needs the token that writes.");
}
