/** @file
 * The release that these headers belong to.
 */
#ifndef HEDDLE_VERSION_H
#define HEDDLE_VERSION_H

/** 10000 * major + 100 * minor + patch. */
#define HD_VERSION 100

#endif
