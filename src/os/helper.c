#include "io/file/helper.h"

#include "base/parallel.h"
#include "io/report.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANCEL_CHECK_US = 100000 };

/* The program's handlers are not for a crash here, and its core would hold all of its memory. */
static _Noreturn void become_helper(int socket, void (*serve)(int socket)) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_DUMPABLE, 0);
    if (dup2(socket, 0) == 0) {
        closefrom(1);
        serve(0);
    }
    _exit(0);
}

bool wk_helper_start(wk_helper *helper, void (*serve)(int socket), const char *if_dead) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return wk_fail_errno("start a helper process");
    FILE *socket = fdopen(ends[0], "r");
    pid_t pid = socket ? fork() : -1;
    if (pid == 0) become_helper(ends[1], serve);
    if (pid < 0)
        wk_fail_errno("start a helper process"), (void)(socket ? fclose(socket) : close(ends[0]));
    close(ends[1]);
    if (pid < 0) return false;
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, CANCEL_CHECK_US},
               sizeof(struct timeval));
    *helper = (wk_helper){pid, socket, if_dead};
    return true;
}

/* One that has ended may have been reaped by the program, and its number given to another. */
void wk_helper_stop(wk_helper *helper) {
    if (!helper->pid) return;
    if (waitpid(helper->pid, NULL, WNOHANG) == 0) {
        kill(helper->pid, SIGKILL);
        while (waitpid(helper->pid, NULL, 0) < 0 && errno == EINTR) continue;
    }
    (void)fclose(helper->socket);
    *helper = (wk_helper){0};
}

bool wk_helper_send(const wk_helper *helper, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t sent =
            send(fileno(helper->socket), (const char *)bytes + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return wk_fail(WICK_ERROR_FORMAT, "%s", helper->if_dead);
        if (sent > 0) done += (size_t)sent;
    }
    return true;
}

bool wk_helper_receive(const wk_helper *helper, void *bytes, size_t count) {
    for (size_t done = 0;; clearerr(helper->socket)) {
        done += fread((char *)bytes + done, 1, count - done, helper->socket);
        if (done == count) return true;
        if (feof(helper->socket) || (errno != EINTR && errno != EAGAIN))
            return wk_fail(WICK_ERROR_FORMAT, "%s", helper->if_dead);
        if (!wk_checkpoint(0, 1)) return false;
    }
}

void wk_helper_allow(int seconds) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {seconds}}, NULL);
}
