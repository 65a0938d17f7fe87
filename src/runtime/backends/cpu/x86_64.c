#include "runtime/backends/cpu/processor.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

#define HAS(feature) __builtin_cpu_supports(feature)

// The features that tell the levels apart in practice. Older compilers do not know the levels' own names.
unsigned hd_processor_level(void) {
    __builtin_cpu_init();
    if (!(HAS("sse4.2") && HAS("ssse3") && HAS("popcnt"))) return 1;
    if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2"))) return 2;
    if (!(HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl"))) return 3;
    return 4;
}

void hd_processor_name(char *name, size_t capacity) {
    unsigned words[3][4] = {{0}};
    for (unsigned part = 0; part < 3; part++)
        __get_cpuid(0x80000002 + part, &words[part][0], &words[part][1], &words[part][2], &words[part][3]);
    char brand[sizeof words + 1] = "";
    memcpy(brand, words, sizeof words);
    for (size_t end = strlen(brand); end && brand[end - 1] == ' '; end--) brand[end - 1] = '\0';
    snprintf(name, capacity, "%s", *brand ? brand + strspn(brand, " ") : "x86-64 processor");
}

void hd_processor_vendor(char *name, size_t capacity) {
    __builtin_cpu_init();
    const char *vendor = __builtin_cpu_is("intel") ? "Intel" : "unknown";
    snprintf(name, capacity, "%s", __builtin_cpu_is("amd") ? "AMD" : vendor);
}

void hd_processor_relax(void) { _mm_pause(); }

enum { DEFAULT_MODE = 0x1f80, EXCEPTION_FLAGS = 0x3f };

unsigned hd_processor_enter_kernel(void) {
    unsigned saved = _mm_getcsr();
    if ((saved & ~EXCEPTION_FLAGS) != DEFAULT_MODE) _mm_setcsr(DEFAULT_MODE);
    return saved;
}

void hd_processor_leave_kernel(unsigned saved) {
    if (_mm_getcsr() != saved) _mm_setcsr(saved);
}
