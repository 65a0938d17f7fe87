/** @file
 * Heddle: single-source parallel programming for plain C. Include this header alone.
 *
 * Every call is thread-safe. Names that end in an underscore serve the macros and are not for direct use.
 */
#ifndef HEDDLE_H
#define HEDDLE_H

#include "heddle/algorithm.h"
#include "heddle/atomic.h"
#include "heddle/constant.h"
#include "heddle/device.h"
#include "heddle/event.h"
#include "heddle/extra_math.h"
#include "heddle/graph.h"
#include "heddle/group.h"
#include "heddle/kernel.h"
#include "heddle/launch.h"
#include "heddle/memory.h"
#include "heddle/queue.h"
#include "heddle/reduction.h"
#include "heddle/region.h"
#include "heddle/sort.h"
#include "heddle/status.h"
#include "heddle/version.h"
#include "heddle/view.h"

#endif
