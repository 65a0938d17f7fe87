#include "runtime/ranks.h"

#include "runtime/arithmetic.h"
#include "text/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool read_count(const char *variable, unsigned *count) {
    const char *text = getenv(variable);
    char word[16];
    return text && hd_normalize_word(text, word, sizeof word) && hd_parse_count(word, INT_MAX, count);
}

// The list is such as "4(x2),3", for the step's nodes in order. 0 if it does not reach that node.
static unsigned tasks_on_node(const char *list, unsigned long node) {
    for (char *end; list; list = *end == ',' ? end + 1 : NULL) {
        unsigned long tasks = strtoul(list, &end, 10), nodes = 1;
        if (strncmp(end, "(x", 2) == 0) nodes = strtoul(end + 2, &end, 10), end += *end == ')';
        if (node < nodes) return (unsigned)hd_min(tasks, INT_MAX);
        node -= nodes;
    }
    return 0;
}

// A batch script has SLURM_LOCALID too, but is no step.
static hd_local_rank read_slurms(void) {
    hd_local_rank rank = {.variable = "SLURM_LOCALID"};
    unsigned node = 0;
    read_count("SLURM_NODEID", &node);
    read_count("SLURM_CPUS_ON_NODE", &rank.processors);
    rank.count = tasks_on_node(getenv("SLURM_STEP_TASKS_PER_NODE"), node);
    return read_count(rank.variable, &rank.index) && rank.index < rank.count ? rank : (hd_local_rank){.count = 1};
}

// MPI's come first: inside a Slurm job, mpirun starts one helper on each node with srun, whose variables all ranks
// inherit.
hd_local_rank hd_read_local_rank(void) {
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // of MPICH and Intel MPI
    };
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        hd_local_rank rank = {.variable = variables[i][0]};
        if (read_count(rank.variable, &rank.index) && read_count(variables[i][1], &rank.count) &&
            rank.index < rank.count)
            return rank;
    }
    return read_slurms();
}

unsigned hd_ranks_sharing(unsigned ranks, unsigned own, unsigned all) {
    return own < all ? (unsigned)hd_max(1, hd_divide_up((uint64_t)ranks * own, all)) : ranks;
}
