// heddle: looks at the machine's devices, at the kernels in files, and at what a program does.
#include "tool/commands.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char usage[] =
    "usage: " DEVICES_USAGE "\n"
    "           List the devices, say why others are absent, and which image of PROGRAM each would run.\n"
    "       " INSPECT_USAGE "\n"
    "           List the kernels and images in an object, archive, library or program.\n"
    "       " TRACE_USAGE "\n"
    "           Run COMMAND, and say where its time went. FILE.json is for Perfetto, and FILE.html for any browser.\n"
    "           --calls prints each call of Heddle and of the drivers, with its arguments.\n"
    "       heddle --version\n";

static int run(char **words) {
    if (strcasecmp(words[0], "devices") == 0) return run_devices(words + 1);
    if (strcasecmp(words[0], "inspect") == 0) return run_inspect(words + 1);
    if (strcasecmp(words[0], "trace") == 0) return run_trace(words + 1);
    if (strcmp(words[0], "--version") == 0) return puts("heddle " HEDDLE_VERSION) < 0;
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) return fputs(usage, stdout) < 0;
    fprintf(stderr, "heddle: unknown command '%s'\n%s", words[0], usage);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    int status = run(argv + 1);
    if (fflush(stdout) == 0) return status;
    perror("heddle: cannot write the output");
    return 1;
}
