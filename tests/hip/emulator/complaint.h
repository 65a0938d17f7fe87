#pragma once

#include <stdbool.h>

__attribute__((format(printf, 1, 2))) void set_complaint(const char *format, ...);

// Sets what emulator_complaint gives, and is false.
#define complain(...)               \
    __extension__({                 \
        set_complaint(__VA_ARGS__); \
        false;                      \
    })
