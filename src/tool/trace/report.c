#include "tool/trace/report.h"

#include "tool/trace/formats.h"
#include "tool/trace/output.h"
#include "tool/trace/summary.h"
#include "tool/trace/text.h"

#include <argz.h>
#include <inttypes.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { FORMATS = 2 };

static trace_facts facts;

static void count_loss(uint64_t count, const char *reason) { (void)reason, facts.lost_events += count; }

static char *join_words(char **words) {
    char *joined = NULL;
    size_t bytes;
    argz_create(words, &joined, &bytes);
    argz_stringify(or_out_of_memory(joined), bytes, ' ');
    return joined;
}

static void write_outcome(FILE *to, const traced_run *run) {
    char *program = for_terminal(run->command[0], SIZE_MAX, NULL);
    fprintf(to, "heddle trace: %s ran for %s and ", program, spell_time((double)facts.duration_ns).text);
    free(program);
    if (WIFSIGNALED(run->wait_status))
        fprintf(to, "was ended by signal %d (%s)\n", WTERMSIG(run->wait_status), strsignal(WTERMSIG(run->wait_status)));
    else
        fprintf(to, "exited with %d\n", WEXITSTATUS(run->wait_status));
    if (!facts.events && !facts.lost_events)
        fputs("It made no call of Heddle or CUDA that could be seen. A program that clears its environment or is "
              "set-user-ID cannot be traced.\n",
              to);
}

static char *summarise(const traced_run *run) {
    char *text;
    size_t bytes;
    FILE *stream = or_out_of_memory(open_memstream(&text, &bytes));
    write_outcome(stream, run);
    write_summary(stream);
    fclose(stream);
    return text;
}

bool report(const traced_run *run, spool_folder *folder) {
    refresh_spools(folder);
    char *command = join_words(run->command);
    facts = (trace_facts){command, .duration_ns = run->end_ns - run->start_ns};
    for (size_t i = 0; i < folder->count; i++) facts.events += folder->spools[i].header.events;

    const char *paths[FORMATS] = {run->json_path, run->page_path};
    const trace_format *formats[FORMATS] = {&chrome_format, &page_format};
    const trace_sink *sinks[FORMATS + 3] = {&summary_sink, &(trace_sink){.add_loss = count_loss}}, **next = sinks + 2;
    output files[FORMATS] = {0};
    bool is_whole = true;
    for (int i = 0; i < FORMATS; i++) {
        if (paths[i]) is_whole &= open_output(paths[i], &files[i]);
        if (!files[i].stream) continue;
        __fsetlocking(files[i].stream, FSETLOCKING_BYCALLER);
        formats[i]->begin(files[i].stream, &facts);
        *next++ = &formats[i]->sink;
    }

    slice_spools(folder, sinks, run->start_ns, run->end_ns);
    char *summary = summarise(run);
    facts.summary = summary;
    fputs(summary, stderr);
    for (int i = 0; i < FORMATS; i++) {
        if (!files[i].stream) continue;
        formats[i]->end(&facts);
        is_whole &= close_output(&files[i]);
    }
    free(summary);
    free(command);
    return is_whole;
}
