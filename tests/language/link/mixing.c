// Only another file's HD_FUNCTION calls this one.
#include <heddle.h>
#include <stdint.h>

static const uint32_t table[] = {0x9e3779b9, 0x85ebca6b, 0xc2b2ae35};

static uint32_t helper(uint32_t x) { return x ^ x >> 15; }

HD_FUNCTION uint32_t mix(uint32_t x) { return helper(x * table[x % 3]); }
