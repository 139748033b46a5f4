#include "graph/files.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

enum { CHUNK_BYTES = 32768 };

const char *files_absolute(arena *memory, const char *path)
{
    char folder[PATH_MAX];
    if (path[0] == '/') {
        return arena_format(memory, "%s", path);
    }
    while (strncmp(path, "./", 2) == 0) {
        path += 2;
    }
    const char *start = getcwd(folder, sizeof folder) ? folder : ".";
    return arena_format(memory, "%s/%s", strcmp(start, "/") == 0 ? "" : start, path);
}

const char *files_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool write_all(int file, const char *bytes, size_t count)
{
    while (count) {
        ssize_t written = write(file, bytes, count);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes += written > 0 ? written : 0;
        count -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool files_hash(int file, int copy, tarn_key *hash)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    char chunk[CHUNK_BYTES];
    for (ssize_t count = -1; count != 0;) {
        count = read(file, chunk, sizeof chunk);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        size_t length = count > 0 ? (size_t)count : 0;
        if (copy >= 0 && !write_all(copy, chunk, length)) {
            return false;
        }
        XXH3_128bits_update(&state, chunk, length);
    }
    XXH128_hash_t digest = XXH3_128bits_digest(&state);
    *hash = (tarn_key){digest.low64, digest.high64};
    return true;
}
