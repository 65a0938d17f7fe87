// Where a CUDA toolkit is installed, this compiles only if our declarations of the driver agree with its header.
#include "runtime/backends/cuda/driver.h"

#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define SAME_CONSTANT(name, value) _Static_assert(CU_##name == (value), #name);
#define SAME_RESULT(name, value) _Static_assert(CUDA_##name == (value), #name);
HD_CUDA_CONSTANTS(SAME_CONSTANT)
HD_CUDA_RESULTS(SAME_RESULT)
#define SAME_TWIN_CONSTANT(name, value, cuda, hip) _Static_assert((cuda) == (value), #name);
HD_TWIN_CONSTANTS(SAME_TWIN_CONSTANT)

#define SPELLING(name) #name

// The header maps each name to its current symbol. The first cuEventElapsedTime is kept for drivers before 12.8.
static int differs(const char *ours, const char *theirs) {
    if (strcmp(ours, theirs) == 0 || strcmp(ours, "cuEventElapsedTime") == 0) return 0;
    fprintf(stderr, "we load %s where cuda.h has %s\n", ours, theirs);
    return 1;
}

int main(void) {
    int failures = 0;
#define SAME_SYMBOL(name, suffix, is_required, parameters) failures += differs(#name suffix, SPELLING(name));
#define SAME_TWIN_SYMBOL(slot, name, suffix, hip, is_required, parameters) \
    failures += differs(#name suffix, SPELLING(name));
    HD_CUDA_FUNCTIONS(SAME_SYMBOL)
    HD_TWIN_FUNCTIONS(SAME_TWIN_SYMBOL)
    return failures != 0;
}
