// What Linux says about the processors that this process may use. `root` is "", except in tests.
#pragma once

#include <sched.h>
#include <stddef.h>

enum { HD_MAX_NODES = 64 };

// The cgroup's quota in processors, rounded up, or 0 if there is none.
unsigned hd_cgroup_processors(const char *root);

// The nearest of the process's ancestors that lacks the variable, or whose environment cannot be read; 0 for none.
int hd_ancestor_without(const char *root, int process, const char *variable);

// Splits `allowed` by memory node, and gives the number of parts that are not empty.
unsigned hd_memory_nodes(const char *root, const cpu_set_t *allowed, cpu_set_t nodes[HD_MAX_NODES]);

// The sum of the last-level caches that `allowed` reaches, or 0 if unknown.
size_t hd_cache_bytes(const char *root, const cpu_set_t *allowed);
