#include "compiler/support/process.h"

#include "compiler/support/report.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int memory_file(void) {
    int descriptor = memfd_create("heddle-cc", MFD_CLOEXEC);
    if (descriptor < 0) fatal("cannot make a buffer for a child process: %s", strerror(errno));
    return descriptor;
}

static buffer take_contents(int descriptor) {
    lseek(descriptor, 0, SEEK_SET);
    buffer contents = read_descriptor(descriptor, "a child's output");
    close(descriptor);
    return contents;
}

static void redirect_output(command *child, posix_spawn_file_actions_t *actions) {
    child->output_descriptor = memory_file();
    child->error_descriptor = memory_file();
    if (child->output_path)
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, child->output_path, O_WRONLY | O_CREAT | O_TRUNC,
                                         0666);
    else
        posix_spawn_file_actions_adddup2(actions, child->output_descriptor, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(actions, child->error_descriptor, STDERR_FILENO);
}

void command_start(command *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int input = child->input ? memory_file() : -1;
    if (child->input) {
        write_descriptor(input, child->input->data, child->input->size, "a child's input");
        lseek(input, 0, SEEK_SET);
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    }
    if (!child->shares_streams) redirect_output(child, &actions);

    // The driver blocks signals in order to wait for them. Its children must not inherit that.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    strings argv = {0};
    add_all(&argv, child->arguments);
    APPEND(argv, NULL);
    int error = posix_spawn(&child->pid, argv.items[0], &actions, &attributes, (char *const *)argv.items, environ);
    if (error) fatal("cannot run '%s': %s; install it again, or rebuild Heddle", argv.items[0], strerror(error));
    if (child->input) close(input);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
}

void command_finish(command *child, int wait_status) {
    child->pid = 0;
    child->succeeded = WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == 0;
    if (!child->shares_streams) {
        child->output = take_contents(child->output_descriptor);
        child->errors = take_contents(child->error_descriptor);
    }
    if (WIFSIGNALED(wait_status)) {
        child->errors.data = format("heddle-cc: error: '%s' was ended by a signal (%s); unless memory ran out, please "
                                    "report this with the files from --save-temps\n",
                                    child->arguments.items[0], strsignal(WTERMSIG(wait_status)));
        child->errors.size = strlen(child->errors.data);
    }
}

static volatile pid_t awaited_child;

static void stop_with_child(int number) {
    kill(awaited_child, number);
    waitpid(awaited_child, NULL, 0);
    _exit(128 + number);
}

bool command_run(command *child) {
    sigset_t termination, saved;
    sigemptyset(&termination);
    sigaddset(&termination, SIGTERM);
    sigprocmask(SIG_BLOCK, &termination, &saved);
    command_start(child);
    awaited_child = child->pid;
    sighandler_t handler = signal(SIGTERM, stop_with_child);
    sigprocmask(SIG_SETMASK, &saved, NULL);

    int wait_status;
    if (waitpid(child->pid, &wait_status, 0) < 0) fatal("cannot wait for a child process: %s", strerror(errno));
    signal(SIGTERM, handler);
    command_finish(child, wait_status);
    return child->succeeded;
}

buffer compute_in_child(buffer (*function)(void *argument), void *argument) {
    int result = memory_file(), wait_status;
    pid_t child = fork();
    if (!child) {
        buffer made = function(argument);
        write_descriptor(result, made.data, made.size, "a child's output");
        _exit(0);
    }
    if (child < 0 || waitpid(child, &wait_status, 0) < 0) fatal("cannot run a child process: %s", strerror(errno));
    if (WIFSIGNALED(wait_status)) raise(WTERMSIG(wait_status));
    if (wait_status) exit(1);
    return take_contents(result);
}

char *quote_argument(const char *argument) {
    char *quoted = allocate(2 * strlen(argument) + 3), *end = quoted + 1;
    bool needs_quotes = !*argument;
    for (const char *at = argument; *at; at++) {
        needs_quotes |= !isalnum((unsigned char)*at) && !strchr("-_=+/.,:@%", *at);
        if (strchr("\"\\$`", *at)) *end++ = '\\';
        *end++ = *at;
    }
    if (!needs_quotes) return quoted + 1;
    *quoted = *end = '"';
    return quoted;
}
