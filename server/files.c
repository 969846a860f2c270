#include "server/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FilePath file_path(const char *start, const char *ending) {
    FilePath path;
    snprintf(path.text, sizeof path.text, "%s%s", start, ending);
    return path;
}

static bool close_keeping_errno(int file, bool result) {
    const int cause = errno;
    if (file >= 0) {
        close(file);
    }
    errno = cause;
    return result;
}

static bool sync_path(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    return close_keeping_errno(file, file >= 0 && fsync(file) == 0);
}

static bool sync_parent(const char *path) {
    FilePath copy = file_path(path, "");
    return sync_path(dirname(copy.text));
}

bool directory_make(const char *path) {
    FilePath partial = file_path(path, "/");
    for (char *slash = strchr(partial.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(partial.text, F_OK) != 0 && (mkdir(partial.text, S_IRWXU) != 0 || !sync_parent(partial.text))) {
            return false;
        }
        *slash = '/';
    }
    return true;
}

ssize_t file_read_start(const char *path, void *bytes, size_t capacity) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = file < 0 ? -1 : read(file, bytes, capacity);
    close_keeping_errno(file, true);
    return size;
}

bool file_publish(const char *draft, const char *path) {
    return sync_path(draft) && rename(draft, path) == 0 && sync_parent(path);
}

static bool write_new(const char *path, const void *bytes, size_t size) {
    unlink(path);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        return false;
    }
    errno = ENOSPC; /* a short write names no cause */
    return close_keeping_errno(file, write(file, bytes, size) == (ssize_t)size);
}

bool file_create_draft(const char *path) {
    return write_new(path, "", 0);
}

bool file_create_private(const char *path, const void *bytes, size_t size) {
    const FilePath draft = file_path(path, ".new");
    return write_new(draft.text, bytes, size) && file_publish(draft.text, path);
}
