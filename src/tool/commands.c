#include "tool/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Noreturn void refuse_word(const char *complaint, const char *word, const char *usage) {
    fprintf(stderr, "heddle: %s '%s'; usage: %s\n", complaint, word, usage);
    exit(EXIT_USAGE);
}

command_line read_command_line(char **words, const char *usage, bool may_extract) {
    command_line given = {0};
    for (bool takes_flags = true; *words; words++) {
        const char *word = *words;
        if (!takes_flags || *word != '-') {
            if (given.file) refuse_word("one file at a time; leave out", word, usage);
            given.file = word;
        } else if (strcmp(word, "--") == 0) {
            takes_flags = false;
        } else if (strcasecmp(word, "--json") == 0) {
            given.wants_json = true;
        } else if (may_extract && strncasecmp(word, "--extract=", strlen("--extract=")) == 0) {
            given.folder = word + strlen("--extract=");
        } else if (may_extract && strcasecmp(word, "--extract") == 0) {
            given.folder = *++words;
            if (!given.folder) refuse_word("a folder must follow", word, usage);
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            exit(printf("usage: %s\n", usage) < 0);
        } else {
            refuse_word("unknown flag", word, usage);
        }
    }
    return given;
}

cJSON *add_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

int print_json(cJSON *report) {
    char *text = cJSON_Print(report);
    cJSON_Delete(report);
    if (!text) {
        fputs("heddle: out of memory\n", stderr);
        return 1;
    }
    puts(text);
    free(text);
    return 0;
}
