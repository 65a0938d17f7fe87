#include "compiler/driver/lower.h"

#include "compiler/driver/installation.h"

command stage_command(const options *given, const char *stage, const char *settings) {
    command job = {0};
    ADD(job.arguments, installed_path("libexec/heddle/heddle-lower"), stage, given->kept_files ? "dump" : "quiet",
        settings);
    return job;
}
