// What a trace shows of hd_launch.
#pragma once

#include "runtime/backend.h"

#include <heddle/launch.h>

// As hd_trace_begin_. `signature` is NULL if no kernel was given, or if its module cannot be read.
void hd_trace_begin_launch(hd_queue *queue, const hd_shape *shape, const hd_signature *signature,
                           const unsigned char *arguments);
