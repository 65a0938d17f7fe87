#include "tool/trace/child.h"

#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t held, callers_mask;

// Those of job control are left alone: they must stop and continue both processes.
void hold_signals(void) {
    sigfillset(&held);
    for (const int *each = (int[]){SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, 0}; *each; each++) sigdelset(&held, *each);
    sigprocmask(SIG_BLOCK, &held, &callers_mask);
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the child would leave no status
}

int start_child(char **command, pid_t *child) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &callers_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(child, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

// The terminal's have reached the child already. Our own, such as SIGPIPE, are not its concern.
static bool is_for_child(const siginfo_t *signal, pid_t child) {
    bool is_hangup = signal->si_signo == SIGHUP && getsid(0) == getpid(); // which only a session's leader gets
    if (signal->si_signo == SIGCHLD || signal->si_code > 0) return is_hangup;
    return signal->si_pid != getpid() && signal->si_pid != child;
}

int await_child(pid_t child, void (*tick)(void)) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigtimedwait(&held, &signal, tick ? &(struct timespec){0, 50000000} : NULL) > 0 &&
            is_for_child(&signal, child))
            kill(child, signal.si_signo);
        if (tick) tick();
    }
    return status;
}

int end_as_child_did(int wait_status) {
    if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status);
    int number = WTERMSIG(wait_status);
    prctl(PR_SET_DUMPABLE, 0); // a core of ours would replace the program's
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}
