#include "runtime/backends/cpu/topology.h"

#include "runtime/arithmetic.h"
#include "text/words.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[4096];
} small_file;

// Empty if it cannot be read.
PRINTF_LIKE(1) static small_file read_file(const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);

    small_file contents = {""};
    FILE *file = fopen(path, "re");
    if (!file) return contents;
    contents.text[fread(contents.text, 1, sizeof contents.text - 1, file)] = '\0';
    fclose(file);
    return contents;
}

// Such as "0-3,8".
static cpu_set_t parse_list(const char *text) {
    cpu_set_t set;
    CPU_ZERO(&set);
    while (*text >= '0' && *text <= '9') {
        char *end;
        unsigned long first = strtoul(text, &end, 10), last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        for (unsigned long member = first; member <= last && member < CPU_SETSIZE; member++) CPU_SET(member, &set);
        text = end + (*end == ',');
    }
    return set;
}

// An absent quota reads as "max" in version 2 and as -1 in version 1.
static unsigned quota_of(const char *root, const char *group, bool is_version_2) {
    long long quota, period;
    if (is_version_2) {
        small_file limit = read_file("%s/sys/fs/cgroup%s/cpu.max", root, group);
        char *end;
        quota = strtoll(limit.text, &end, 10);
        period = strtoll(end, NULL, 10);
    } else {
        quota = strtoll(read_file("%s/sys/fs/cgroup/cpu%s/cpu.cfs_quota_us", root, group).text, NULL, 10);
        period = strtoll(read_file("%s/sys/fs/cgroup/cpu%s/cpu.cfs_period_us", root, group).text, NULL, 10);
    }
    return quota > 0 && period > 0 ? (unsigned)hd_min(hd_divide_up((uint64_t)quota, (uint64_t)period), UINT_MAX) : 0;
}

static unsigned tighter(unsigned a, unsigned b) { return a && (!b || a < b) ? a : b; }

// A parent's quota binds too. In a container only the top of the path may exist.
static unsigned quota_along(const char *root, char *group, bool is_version_2) {
    unsigned quota = quota_of(root, group, is_version_2);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        quota = tighter(quota, quota_of(root, group, is_version_2));
    }
    return quota;
}

static bool names_cpu_controller(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0) return true;
    return false;
}

unsigned hd_cgroup_processors(const char *root) {
    small_file memberships = read_file("%s/proc/self/cgroup", root);
    unsigned quota = 0;
    char *rest = memberships.text;
    for (char *line; (line = strsep(&rest, "\n"));) { // number:controllers:path
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line) continue;
        bool is_version_2 = !*controllers;
        if (is_version_2 || names_cpu_controller(controllers))
            quota = tighter(quota, quota_along(root, line, is_version_2));
    }
    return quota;
}

static bool has_variable(const char *root, int process, const char *variable) {
    char path[PATH_MAX], *entry = NULL;
    snprintf(path, sizeof path, "%s/proc/%d/environ", root, process);
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool is_found = false;
    for (size_t room = 0, length = strlen(variable); !is_found && getdelim(&entry, &room, '\0', file) > 0;)
        is_found = strncmp(entry, variable, length) == 0 && entry[length] == '=';
    free(entry);
    fclose(file);
    return is_found;
}

int hd_ancestor_without(const char *root, int process, const char *variable) {
    do {
        small_file status = read_file("%s/proc/%d/status", root, process);
        const char *line = strstr(status.text, "\nPPid:");
        process = line ? (int)strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
    } while (process && has_variable(root, process, variable));
    return process;
}

unsigned hd_memory_nodes(const char *root, const cpu_set_t *allowed, cpu_set_t nodes[HD_MAX_NODES]) {
    cpu_set_t online = parse_list(read_file("%s/sys/devices/system/node/online", root).text);
    unsigned count = 0;
    for (int node = 0; node < CPU_SETSIZE && count < HD_MAX_NODES; node++) {
        if (!CPU_ISSET(node, &online)) continue;
        nodes[count] = parse_list(read_file("%s/sys/devices/system/node/node%d/cpulist", root, node).text);
        CPU_AND(&nodes[count], &nodes[count], allowed);
        if (CPU_COUNT(&nodes[count])) count++;
    }
    return count;
}

#define CACHE_FOLDER "%s/sys/devices/system/cpu/cpu%d/cache/index%d/"

size_t hd_cache_bytes(const char *root, const cpu_set_t *allowed) {
    size_t total = 0;
    cpu_set_t counted;
    CPU_ZERO(&counted);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        for (int index = 3; index >= 2 && CPU_ISSET(cpu, allowed) && !CPU_ISSET(cpu, &counted); index--) {
            size_t kibibytes = strtoul(read_file(CACHE_FOLDER "size", root, cpu, index).text, NULL, 10);
            if (!kibibytes) continue;
            total += kibibytes << 10;
            cpu_set_t sharers = parse_list(read_file(CACHE_FOLDER "shared_cpu_list", root, cpu, index).text);
            CPU_SET(cpu, &sharers);
            CPU_OR(&counted, &counted, &sharers);
        }
    }
    return total;
}
