// The subcommands of `heddle`. Each takes the words after its name, and gives the exit status.
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

enum { EXIT_USAGE = 2 };

#define DEVICES_USAGE "heddle devices [--json] [PROGRAM]"
#define INSPECT_USAGE "heddle inspect [--json] [--extract DIR] FILE"
#define TRACE_USAGE "heddle trace [-o FILE.json] [-o FILE.html] [--calls] -- COMMAND..."

int run_devices(char **words);
int run_inspect(char **words);
int run_trace(char **words);

_Noreturn void refuse_word(const char *complaint, const char *word, const char *usage);

typedef struct {
    bool wants_json;
    const char *file, *folder;
} command_line;

// Exits on a word that does not fit.
command_line read_command_line(char **words, const char *usage, bool may_extract);

cJSON *add_object(cJSON *array);
int print_json(cJSON *report); // and releases it
