#include "scene/paths.h"

#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *path_directory(const char *path, failure *error) {
    char *directory = strndup(path, (size_t)(path_file_name(path) - path));
    if (!directory) {
        (void)FAIL_MEMORY(error);
    }
    return directory;
}

char *path_resolve(const char *directory, const char *name, failure *error) {
    if (path_is_absolute(name) || name[0] == '\\') {
        directory = "";
    }
    const bool needs_slash = directory[0] && directory[strlen(directory) - 1] != '/';
    const size_t size = strlen(directory) + needs_slash + strlen(name) + 1;
    char *path = malloc(size);
    if (!path) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    (void)snprintf(path, size, "%s%s%s", directory, needs_slash ? "/" : "", name);
    for (char *at = strchr(path + strlen(directory), '\\'); at; at = strchr(at, '\\')) {
        *at = '/';
    }
    file_facts file;
    if (system_facts(path, &file) && !file.is_ordinary) {
        failure_set(error, TIDE_ERROR_IO, "%s: not an ordinary file", path);
        free(path);
        return NULL;
    }
    return path;
}
