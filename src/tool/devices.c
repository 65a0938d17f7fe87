// heddle devices: the devices, why others are absent, and what each would run of a program.
#include "runtime/devices.h"
#include "runtime/image_choice.h"
#include "tool/binary.h"
#include "tool/commands.h"

#include <stdio.h>
#include <string.h>

static void add_image_once(cJSON *images, const hd_image *image) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "architecture", hd_target_spell(image->target).text);
    cJSON_AddStringToObject(entry, "format", hd_format_name(image->format));
    const cJSON *known = images ? images->child : NULL;
    while (known && !cJSON_Compare(known, entry, true)) known = known->next;
    if (known || !cJSON_AddItemToArray(images, entry)) cJSON_Delete(entry);
}

// Adds the images that the device would take, and gives whether every kernel has one.
static hd_status add_images(cJSON *images, const hd_device *device, const binary *program) {
    for (const unit *each = program->units; each != program->units + program->count; each++) {
        for (uint32_t k = 0; k < each->container.kernel_count; k++) {
            const hd_image *image = hd_next_image(&each->container, k, device, NULL);
            if (image) add_image_once(images, image);
        }
    }
    for (const unit *each = program->units; each != program->units + program->count; each++) {
        if (each->kind == UNIT_UNFINISHED)
            return hd_fail(HD_ERROR_NO_IMAGE, "%s is unfinished; link it with heddle-cc", each->container.source);
        if (each->kind == UNIT_IMAGES) TRY(hd_container_fits(&each->container, device));
    }
    return HD_OK;
}

static void add_device(cJSON *entry, const hd_device *device, const binary *program) {
    const hd_device_info *info = &device->info;
    cJSON_AddStringToObject(entry, "id", info->id);
    cJSON_AddStringToObject(entry, "backend", info->backend);
    cJSON_AddStringToObject(entry, "name", info->name);
    cJSON_AddStringToObject(entry, "vendor", info->vendor);
    cJSON_AddStringToObject(entry, "architecture", info->architecture);
    cJSON_AddBoolToObject(entry, "is_gpu", info->is_gpu);
    cJSON_AddBoolToObject(entry, "has_double", info->has_double);
    cJSON_AddNumberToObject(entry, "compute_units", info->compute_units);
    cJSON_AddNumberToObject(entry, "memory_bytes", (double)info->memory_bytes);
    cJSON_AddNumberToObject(entry, "max_alloc_bytes", (double)info->max_alloc_bytes);
    cJSON_AddNumberToObject(entry, "max_group_size", (double)info->max_group_size);
    cJSON_AddNumberToObject(entry, "local_memory_bytes", (double)info->local_memory_bytes);
    if (!program) return;
    hd_status status = add_images(cJSON_AddArrayToObject(entry, "images"), device, program);
    cJSON_AddBoolToObject(entry, "runs_all", status == HD_OK);
    if (status != HD_OK) cJSON_AddStringToObject(entry, "reason", hd_last_error());
}

static int print_as_json(const hd_device_set *visible, const binary *program) {
    cJSON *report = cJSON_CreateObject();
    cJSON *devices = cJSON_AddArrayToObject(report, "devices"), *absent = cJSON_AddArrayToObject(report, "absent");
    for (unsigned i = 0; i < visible->count; i++) add_device(add_object(devices), visible->devices[i], program);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        hd_message absences = hd_explain_absences(family);
        char *rest;
        for (const char *line = strtok_r(absences.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
            cJSON *entry = add_object(absent);
            cJSON_AddStringToObject(entry, "backend", hd_families[family].name);
            cJSON_AddStringToObject(entry, "reason", line);
        }
    }
    return print_json(report);
}

static void print_what_runs(const hd_device *device, const binary *program) {
    cJSON *images = cJSON_CreateArray();
    hd_status status = add_images(images, device, program);
    printf("%-9s", device->id);
    const cJSON *image;
    cJSON_ArrayForEach(image, images) {
        printf(" %s %s%s", cJSON_GetStringValue(cJSON_GetObjectItem(image, "architecture")),
               cJSON_GetStringValue(cJSON_GetObjectItem(image, "format")), image->next ? "," : "");
    }
    if (status != HD_OK) printf("%s %s", cJSON_GetArraySize(images) ? ", but" : " none:", hd_last_error());
    putchar('\n');
    cJSON_Delete(images);
}

static bool has_kernels(const binary *program) {
    for (size_t i = 0; i < program->count; i++)
        if (program->units[i].kind != UNIT_FUNCTIONS) return true;
    return false;
}

static int print_as_table(const hd_device_set *visible, const binary *program) {
    int width = (int)strlen("ARCH");
    for (unsigned i = 0; i < visible->count; i++)
        if ((int)strlen(visible->devices[i]->architecture) > width)
            width = (int)strlen(visible->devices[i]->architecture);
    printf("%-9s %-*s %6s %11s  %s\n", "ID", width, "ARCH", "UNITS", "MEMORY", "NAME");
    for (unsigned i = 0; i < visible->count; i++) {
        const hd_device_info *info = &visible->devices[i]->info;
        printf("%-9s %-*s %6u %7.1f GiB  %s%s\n", info->id, width, info->architecture, info->compute_units,
               (double)info->memory_bytes / (1 << 30), info->name, info->has_double ? "" : " (no double)");
    }
    if (program && !has_kernels(program))
        puts("\nThat file has no kernels. If they are in a shared library, name that.");
    if (program && has_kernels(program)) {
        printf("\n%-9s %s\n", "ID", "IMAGE");
        for (unsigned i = 0; i < visible->count; i++) print_what_runs(visible->devices[i], program);
    }
    const char *gap = "\n";
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        hd_message absences = hd_explain_absences(family);
        if (!*absences.text) continue;
        printf("%s%s", gap, absences.text);
        gap = "";
    }
    return 0;
}

int run_devices(char **words) {
    command_line given = read_command_line(words, DEVICES_USAGE, false);
    binary program = {0};
    hd_device_set visible;
    int status = given.file && !read_binary(given.file, &program);
    if (!status && hd_visible_devices(&visible) != HD_OK) {
        fprintf(stderr, "heddle: %s\n", hd_last_error());
        status = 1;
    }
    if (!status) status = (given.wants_json ? print_as_json : print_as_table)(&visible, given.file ? &program : NULL);
    release_binary(&program);
    return status;
}
