// heddle trace: runs a program with the recorder among its subscribers, and reports on what that wrote.
#include "runtime/arithmetic.h"
#include "tool/commands.h"
#include "tool/trace/calls.h"
#include "tool/trace/child.h"
#include "tool/trace/output.h"
#include "tool/trace/report.h"
#include "tool/trace/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; // as a shell's

static traced_run run;
static spool_folder folder;
static bool prints_calls;

// Where each rank runs its own `heddle trace`, "a.json" becomes "a.rank1.json".
static char *path_for_rank(const char *path) {
    const char *dot = strrchr(path, '.');
    if (hd_mpi_rank() == HD_NO_RANK || strncmp(path, "/dev/", strlen("/dev/")) == 0) return copy_or_null(path);
    if (!dot || strchr(dot, '/')) dot = path + strlen(path);
    return formatted("%.*s.rank%d%s", (int)(dot - path), path, hd_mpi_rank(), dot);
}

static void take_output(const char *flag, const char *path) {
    if (!path || !*path || strcmp(path, "--") == 0) refuse_word("a file must follow", flag, TRACE_USAGE);
    char **place = fnmatch("*.htm?(l)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0 ? &run.page_path : &run.json_path;
    if (*place) refuse_word("one file of each kind; leave out", path, TRACE_USAGE);
    *place = path_for_rank(path);
}

static void read_flags(char **words) {
    for (; *words && **words == '-' && strcmp(*words, "--") != 0; words++) {
        const char *word = *words;
        if (strcasecmp(word, "--calls") == 0) {
            prints_calls = true;
        } else if (strcmp(word, "-o") == 0) {
            take_output(word, *++words);
        } else if (strncmp(word, "-o", 2) == 0) {
            take_output("-o", word + 2 + (word[2] == '='));
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            exit(puts("usage: " TRACE_USAGE) < 0);
        } else {
            refuse_word("unknown flag", word, TRACE_USAGE);
        }
    }
    run.command = words + (*words && strcmp(*words, "--") == 0);
    if (!*run.command) refuse_word("a command must follow", "trace", TRACE_USAGE);
}

static char *find_module(const char *name) {
    char *tool = realpath("/proc/self/exe", NULL);
    char *path = formatted("%s/lib/heddle/%s.so", tool ? dirname(dirname(tool)) : "", name);
    free(tool);
    if (access(path, R_OK) == 0 && !strpbrk(path, ":;")) return path;
    fprintf(stderr, "heddle trace: cannot use %s; install Heddle whole, in a folder with no ':' or ';' in its name\n",
            path);
    free(path);
    exit(1);
}

// The user's own subscribers stay, and so does another tool that the driver is to load.
static void name_modules(void) {
    char *recorder = find_module("trace_recorder"), *cupti = find_module("trace_cupti");
    char *subscribers = formatted("%s:%s", recorder, getenv("HEDDLE_SUBSCRIBERS") ?: "");
    setenv("HEDDLE_SUBSCRIBERS", subscribers, true);
    const char *other = getenv("CUDA_INJECTION64_PATH");
    if (other && *other && strcmp(other, cupti) != 0)
        fputs(
            "heddle trace: warning: CUDA_INJECTION64_PATH names another tool, so only Heddle's own calls and work are "
            "traced, with events for the times; run without that tool to see more\n",
            stderr);
    else
        setenv("CUDA_INJECTION64_PATH", cupti, true);
    free(subscribers), free(recorder), free(cupti);
}

// /tmp is often kept in memory.
static bool prepare_spools(void) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/var/tmp";
    if (!make_spool_folder(parent, &folder)) {
        fprintf(stderr, "heddle trace: cannot write in %s (%s); set TMPDIR to a folder with room\n", parent,
                strerror(errno));
        return false;
    }
    setenv(HD_SPOOL_FOLDER_VARIABLE, folder.path, true);
    if (prints_calls)
        setenv(HD_SPOOL_DETAILS_VARIABLE, "1", true);
    else
        unsetenv(HD_SPOOL_DETAILS_VARIABLE);
    return true;
}

static void print_calls(void) { print_new_calls(&folder); }

int run_trace(char **words) {
    read_flags(words);
    if ((run.json_path && !can_write(run.json_path)) || (run.page_path && !can_write(run.page_path))) return 1;
    name_modules();
    hold_signals();
    if (!prepare_spools()) return 1;

    run.start_ns = hd_now_ns();
    pid_t child;
    int error = start_child(run.command, &child);
    if (error) {
        fprintf(stderr, "heddle trace: cannot run '%s' (%s); give a program's path, or its name on the PATH\n",
                run.command[0], strerror(error));
        remove_spool_folder(&folder);
        return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    run.wait_status = await_child(child, prints_calls ? print_calls : NULL);
    run.end_ns = hd_now_ns();
    if (prints_calls) print_calls(), end_printing_calls();

    bool is_written = report(&run, &folder);
    remove_spool_folder(&folder);
    return end_as_child_did(run.wait_status) ?: !is_written;
}
