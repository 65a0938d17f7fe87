#pragma once

#include "runtime/error.h"

// For errors that have no queue to hold them, and nobody to be returned to: they also go to stderr.
PRINTF_LIKE(1) void hd_report_misuse(const char *format, ...);
