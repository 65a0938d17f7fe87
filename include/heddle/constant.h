/** @file
 * Globals that kernels read and the host sets.
 */
#ifndef HEDDLE_CONSTANT_H
#define HEDDLE_CONSTANT_H

#include "queue.h"

#endif
