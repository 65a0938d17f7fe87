// The subcommands of `heddle`. Each takes the words after its name, and gives the exit status.
#pragma once

enum { EXIT_USAGE = 2 };

int run_devices(char **words);
