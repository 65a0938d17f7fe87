#include "compiler/driver/jobs.h"

#include "compiler/driver/scratch.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_COMMAND_BYTES = 64 << 10 }; // well inside every system's limit

static bool prints_commands;
static sigset_t awaited;
static LIST(command *) started;

static void stop_children(void) {
    FOR_EACH (job, started)
        if ((*job)->pid) kill((*job)->pid, SIGTERM);
    while (wait(NULL) > 0) {
    }
}

// Signals are blocked and taken between jobs, so that clean-up needs no handler.
void jobs_begin(bool is_verbose) {
    prints_commands = is_verbose;
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&awaited);
    static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&awaited, signals[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    atexit(stop_children);
}

static void await_child(void) {
    int number = sigwaitinfo(&awaited, NULL);
    if (number < 0 || number == SIGCHLD) return;
    stop_children();
    remove_scratch();
    raise(number);
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
    _exit(128 + number);
}

char *quoted_line(strings words, size_t first) {
    strings quoted = {0};
    for (size_t i = first; i < words.count; i++) APPEND(quoted, quote_argument(words.items[i]));
    return join(quoted, " ");
}

// What came in a response file may not fit on a command line.
static void shorten(command *job) {
    const char *line = quoted_line(job->arguments, 1);
    if (strlen(line) <= MOST_COMMAND_BYTES || !equals(job->arguments.items[0], HEDDLE_CLANG)) return;
    const char *path = scratch_path(format("%zu.rsp", started.count));
    write_file(path, line, strlen(line));
    job->arguments = (strings){0};
    ADD(job->arguments, HEDDLE_CLANG, format("@%s", path));
}

static void start(command *job) {
    if (prints_commands)
        fprintf(stderr, "heddle-cc: %s%s\n", quoted_line(job->arguments, 0),
                job->output_path ? format(" > %s", quote_argument(job->output_path)) : "");
    shorten(job);
    APPEND(started, job);
    command_start(job);
}

static size_t processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static command *current_step(lane *of) {
    return of->failed || of->finished == of->steps.count ? NULL : &of->steps.items[of->finished];
}

static bool reap(lane *of) {
    command *step = current_step(of);
    int wait_status;
    if (!step || !step->pid || waitpid(step->pid, &wait_status, WNOHANG) <= 0) return false;
    command_finish(step, wait_status);
    of->failed = !step->succeeded;
    of->finished++;
    return true;
}

void run_lanes(lane *lanes, size_t count) {
    // One more than the processors: these jobs are short, and an odd one out would double the time.
    size_t running = 0, most = processor_count() + 1;
    for (;;) {
        for (size_t i = 0; i < count && running < most; i++) {
            command *step = current_step(&lanes[i]);
            if (!step || step->pid) continue;
            start(step);
            running++;
        }
        if (!running) break;
        await_child();
        for (size_t i = 0; i < count; i++) running -= reap(&lanes[i]);
    }
    started.count = 0;
}

bool run_job(command *job) {
    lane alone = {.steps = {job, 1, 1}};
    run_lanes(&alone, 1);
    if (job->shares_streams && job->errors.size) fputs(job->errors.data, stderr);
    return job->succeeded;
}
