#include "runtime/devices.h"

#include "runtime/checked/checked.h"
#include "runtime/trace/trace.h"
#include "runtime/trace/work.h"
#include "runtime/visibility.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static hd_device_list lists[HD_FAMILY_COUNT];
static atomic_bool is_open[HD_FAMILY_COUNT];
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static void discover(hd_family_id family) {
    hd_device_list *list = &lists[family];
    hd_message earlier;
    hd_save_error(&earlier);
    if (hd_backends[family]->discover(list) != HD_OK) {
        list->count = 0;
        hd_save_error(&list->absence);
    }
    hd_restore_error(HD_OK, &earlier);

    const hd_backend *backend = hd_backends[family];
    if (hd_is_tracing()) backend = hd_tracing(backend);
    if (hd_checks_are_on() && !backend->stream_create) backend = hd_holding_back(backend);
    for (unsigned ordinal = 0; ordinal < list->count; ordinal++) {
        hd_device *device = &list->devices[ordinal];
        device->backend = backend;
        device->ordinal = ordinal;
        device->slot = family * HD_MAX_DEVICES_PER_BACKEND + ordinal;
        snprintf(device->id, sizeof device->id, "%s:%u", hd_families[family].name, ordinal);

        hd_device_info *info = &device->info;
        info->id = device->id;
        info->backend = hd_families[family].name;
        info->name = device->name;
        info->vendor = device->vendor;
        info->architecture = device->architecture;
        info->has_double = !(device->missing_features & HD_FEATURE_DOUBLE);
    }
}

hd_device_list *hd_devices_if_open(hd_family_id family) { return is_open[family] ? &lists[family] : NULL; }

hd_device_list *hd_devices(hd_family_id family) {
    if (!is_open[family]) {
        pthread_mutex_lock(&opening);
        if (!is_open[family]) discover(family);
        is_open[family] = true;
        pthread_mutex_unlock(&opening);
    }
    return &lists[family];
}

hd_status hd_visible_devices(hd_device_set *out) {
    out->count = 0;
    hd_visibility visibility;
    TRY(hd_visibility_read(&visibility));
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        if (hd_hider_of_backend(&visibility, hd_backends[family])) continue;
        hd_device_list *list = hd_devices(family);
        for (hd_device *device = list->devices; device < list->devices + list->count; device++)
            if (!hd_hider_of_device(&visibility, device)) out->devices[out->count++] = device;
    }
    return HD_OK;
}

hd_message hd_explain_absences(hd_family_id family) {
    hd_message lines = {""};
    hd_visibility visibility;
    if (hd_visibility_read(&visibility) != HD_OK) return lines;
    const char *name = hd_families[family].name, *hider = hd_hider_of_backend(&visibility, hd_backends[family]);
    if (hider) {
        hd_message_append(&lines, "no %s device: %s hides this back end; change or unset it\n", name, hider);
        return lines;
    }
    const hd_device_list *list = hd_devices(family);
    if (!list->count) hd_message_append(&lines, "no %s device: %s\n", name, list->absence.text);
    hd_message_append(&lines, "%s", list->passed_over.text);
    for (const hd_device *device = list->devices; device < list->devices + list->count; device++) {
        hider = hd_hider_of_device(&visibility, device);
        if (hider)
            hd_message_append(&lines, "%s (%s) is hidden by %s; change or unset it\n", device->id, device->name, hider);
    }
    return lines;
}

hd_status hd_device_check_fork(const hd_device *device) {
    if (!device->forked) return HD_OK;
    return hd_fail(HD_ERROR_FORKED,
                   "%s was in use before fork(), and its driver does not work in the child; fork before the first "
                   "queue is made, call exec, or select \"cpu\" in the child",
                   device->id);
}

void hd_devices_settle(void) {
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        if (!is_open[family] || !hd_backends[family]->settle) continue;
        for (hd_device *device = lists[family].devices; device < lists[family].devices + lists[family].count; device++)
            if (!device->forked) hd_backends[family]->settle(device);
    }
}

void hd_devices_after_fork(void) {
    pthread_mutex_init(&opening, NULL);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        if (hd_backends[family]->recover_from_fork) {
            hd_backends[family]->recover_from_fork();
            continue;
        }
        for (unsigned ordinal = 0; ordinal < lists[family].count; ordinal++)
            lists[family].devices[ordinal].forked = true;
    }
}
