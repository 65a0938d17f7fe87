// Linked in place of the real cache size, so that the conformance suite's kernels take the CPU's streaming path.
#include <sched.h>
#include <stddef.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's --wrap gives the name
size_t __wrap_hd_cache_bytes(const char *root, const cpu_set_t *allowed) {
    (void)root, (void)allowed;
    return 1;
}
