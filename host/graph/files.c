#include "graph/files.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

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
