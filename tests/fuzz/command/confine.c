/* Landlock for the files, and seccomp for the rest. Both bind one thread and need no privilege. */
#include "confine.h"

#include "../harness.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ALL_RIGHTS = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1,
    READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITING = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
              LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE,
};

static bool allow(int rules, uint64_t rights, const char *folder) {
    struct landlock_path_beneath_attr rule = {rights, open(folder, O_PATH | O_DIRECTORY)};
    bool added = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(rule.parent_fd);
    return added;
}

static bool restrict_files(const char *readable, const char *writable) {
    struct landlock_ruleset_attr handled = {ALL_RIGHTS};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0) return false;
    bool restricted = allow(rules, READING, readable) && allow(rules, WRITING, writable) &&
                      syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return restricted;
}

static bool forbid(uint32_t call) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {WK_COUNT(steps), steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static void check_confinement(const char *readable) {
    int folder = open(readable, O_RDONLY | O_DIRECTORY);
    demand(folder >= 0, "the scratch folder can be read");
    demand(openat(folder, "new", O_WRONLY | O_CREAT, 0600) < 0 && errno == EACCES,
           "its files cannot be written");
    demand(openat(folder, "..", O_RDONLY) < 0 && errno == EACCES, "nothing above it can be read");
    demand(socket(AF_UNIX, SOCK_STREAM, 0) < 0 && errno == EPERM, "no socket can be made");
    close(folder);
}

void confine_thread(const char *readable, const char *writable) {
    demand(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && restrict_files(readable, writable),
           "the kernel has Landlock, as Linux does from 5.13");
    demand(forbid(SYS_socket) && forbid(SYS_connect) && forbid(SYS_execve) && forbid(SYS_truncate),
           "the kernel has seccomp");
    check_confinement(readable);
}
