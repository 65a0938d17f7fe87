#pragma once

#include <stdbool.h>

// Sets what emulator_complaint gives, and returns false.
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);
