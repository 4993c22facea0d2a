#include "daemon/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/state.h"

enum { DEFAULT_IDLE_SECONDS = 3600, LONGEST_FOLDER = PATH_MAX - NAME_MAX };

static bool join(char folder[PATH_MAX], const char *parent, const char *name, problem *why) {
    return snprintf(folder, PATH_MAX, "%s%s%s", parent, *parent ? "/" : "", name) <=
               LONGEST_FOLDER ||
           problem_set(why, "the cache folder's path is too long: set WICK_CACHE_DIR");
}

static bool find_folder(char folder[PATH_MAX], problem *why) {
    *folder = '\0';
    const char *chosen = getenv("WICK_CACHE_DIR");
    if (chosen && *chosen) {
        if (strcmp(chosen, "none") == 0) return true;
        char here[PATH_MAX] = "";
        if (*chosen != '/' && !getcwd(here, sizeof here))
            return problem_set(why, "WICK_CACHE_DIR is relative to a folder that is gone");
        return join(folder, here, chosen, why);
    }
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches == '/') return join(folder, caches, "wick", why);
    return !home || *home != '/' || join(folder, home, ".cache/wick", why);
}

bool cache_from_environment(cache_settings *parsed, problem *why) {
    ttl delay = {DEFAULT_IDLE_SECONDS, false};
    const char *text = getenv("WICK_MOVE_AFTER");
    if (text && *text && !ttl_parse(text, "WICK_MOVE_AFTER", &delay, why)) return false;
    parsed->idle_seconds = delay.seconds;
    return find_folder(parsed->folder, why);
}
