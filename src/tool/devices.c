#include "runtime/devices.h"
#include "tool/commands.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_table(void) {
    printf("%-8s %-11s %6s %11s  %s\n", "ID", "ARCH", "UNITS", "MEMORY", "NAME");
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        const hd_device_list *list = hd_devices(family);
        for (const hd_device *device = list->devices; device < list->devices + list->count; device++)
            printf("%-8s %-11s %6u %7.1f GiB  %s\n", device->id, hd_device_architecture(device).text,
                   device->compute_units, (double)device->memory_bytes / (1 << 30), device->name);
    }
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++)
        if (!hd_devices(family)->count)
            printf("\nNo %s device: %s\n", hd_families[family].name, hd_devices(family)->absence.text);
}

static cJSON *add_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_device(cJSON *devices, const hd_device *device) {
    cJSON *entry = add_object(devices);
    cJSON_AddStringToObject(entry, "id", device->id);
    cJSON_AddStringToObject(entry, "backend", hd_families[device->backend->family].name);
    cJSON_AddStringToObject(entry, "name", device->name);
    cJSON_AddStringToObject(entry, "architecture", hd_device_architecture(device).text);
    cJSON_AddNumberToObject(entry, "compute_units", device->compute_units);
    cJSON_AddNumberToObject(entry, "memory_bytes", (double)device->memory_bytes);
}

static int print_json(void) {
    cJSON *report = cJSON_CreateObject();
    cJSON *devices = cJSON_AddArrayToObject(report, "devices"), *absent = cJSON_AddArrayToObject(report, "absent");
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        const hd_device_list *list = hd_devices(family);
        for (unsigned i = 0; i < list->count; i++) add_device(devices, &list->devices[i]);
        if (list->count) continue;
        cJSON *entry = add_object(absent);
        cJSON_AddStringToObject(entry, "backend", hd_families[family].name);
        cJSON_AddStringToObject(entry, "reason", list->absence.text);
    }
    char *text = cJSON_Print(report);
    cJSON_Delete(report);
    if (!text) {
        fputs("heddle: out of memory\n", stderr);
        return 1;
    }
    puts(text);
    free(text);
    return 0;
}

int run_devices(char **words) {
    bool wants_json = false;
    for (; *words; words++) {
        wants_json = strcmp(*words, "--json") == 0;
        if (wants_json) continue;
        fprintf(stderr, "heddle: 'devices' does not take '%s'; usage: heddle devices [--json]\n", *words);
        return EXIT_USAGE;
    }
    if (wants_json) return print_json();
    print_table();
    return 0;
}
