// heddle inspect: the kernels and images in a file.
#include "tool/binary.h"
#include "tool/commands.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static void describe_kernel(cJSON *entry, const hd_signature *kernel) {
    cJSON_AddStringToObject(entry, "name", kernel->name);
    cJSON_AddNumberToObject(entry, "argument_bytes", kernel->argument_bytes);
    cJSON *parameters = cJSON_AddArrayToObject(entry, "parameters");
    for (uint32_t p = 0; p < kernel->parameter_count; p++) {
        cJSON *parameter = add_object(parameters);
        cJSON_AddStringToObject(parameter, "name", kernel->parameters[p].name);
        cJSON_AddStringToObject(parameter, "type", kernel->parameters[p].type);
        cJSON_AddNumberToObject(parameter, "offset", kernel->parameters[p].offset);
        cJSON_AddNumberToObject(parameter, "bytes", kernel->parameters[p].size);
    }
}

static void describe_image(cJSON *entry, const hd_image *image, const hd_container *container) {
    cJSON_AddStringToObject(entry, "backend", hd_families[image->target.architecture->family].name);
    cJSON_AddStringToObject(entry, "architecture", hd_target_spell(image->target).text);
    cJSON_AddStringToObject(entry, "format", hd_format_name(image->format));
    if (image->format != HD_FORMAT_NATIVE) {
        char version[32];
        snprintf(version, sizeof version, "%u.%u", image->isa_version / 10, image->isa_version % 10);
        if (image->format != HD_FORMAT_CUBIN) cJSON_AddStringToObject(entry, "version", version);
        cJSON_AddNumberToObject(entry, "bytes", (double)hd_code_bytes(image));
        cJSON_AddNumberToObject(entry, "stored_bytes", (double)image->payload_bytes);
    }
    if (*image->driver_options) cJSON_AddStringToObject(entry, "driver_options", image->driver_options);
    cJSON *needs = cJSON_AddArrayToObject(entry, "needs"), *kernels = cJSON_AddArrayToObject(entry, "kernels");
    for (unsigned bit = 0; bit < HD_FEATURE_COUNT; bit++)
        if (image->features >> bit & 1) cJSON_AddItemToArray(needs, cJSON_CreateString(hd_feature_name(bit)));
    for (uint32_t k = 0; k < container->kernel_count; k++)
        if (hd_image_holds(image, k)) cJSON_AddItemToArray(kernels, cJSON_CreateString(container->kernels[k].name));
}

static bool is_extracted_to(const cJSON *units, const char *path) {
    const cJSON *each, *image;
    cJSON_ArrayForEach(each, units) {
        cJSON_ArrayForEach(image, cJSON_GetObjectItem(each, "images")) {
            if (text_of(image, "file") && strcmp(text_of(image, "file"), path) == 0) return true;
        }
    }
    return false;
}

// "scale.sm_80.ptx", or "scale.sm_80.2.ptx" for the second of that name. What the file says cannot lead elsewhere.
static void choose_path(char path[PATH_MAX], const char *folder, const char *source, const hd_image *image,
                        const cJSON *units) {
    char stem[160], number[16] = "";
    const char *dot = strrchr(source, '.');
    snprintf(stem, sizeof stem, "%.*s.%s", dot && dot - source < 100 ? (int)(dot - source) : 100, source,
             hd_target_spell(image->target).text);
    for (char *at = stem; *at; at++)
        if (strchr("/:<>", *at) || iscntrl((unsigned char)*at) || (at == stem && *at == '.')) *at = '_';
    for (int copy = 2;; copy++) {
        snprintf(path, PATH_MAX, "%s/%s%s.%s", folder, stem, number, hd_format_name(image->format));
        if (!is_extracted_to(units, path)) return;
        snprintf(number, sizeof number, ".%d", copy);
    }
}

static bool write_image(const char *path, const hd_image *image) {
    char *code = NULL;
    FILE *out = hd_image_unpack(image, &code) == HD_READ_OK ? fopen(path, "wb") : NULL;
    bool is_written = out && fwrite(code, 1, hd_code_bytes(image), out) == hd_code_bytes(image);
    is_written = out && fclose(out) == 0 && is_written;
    if (!is_written) fprintf(stderr, "heddle: cannot write '%s': %s\n", path, strerror(errno));
    if (!is_written && out) unlink(path);
    free(code);
    return is_written;
}

static bool describe_unit(cJSON *units, const unit *of, const char *folder) {
    hd_container shown = of->container, *container = &shown;
    if (of->kind == UNIT_FUNCTIONS) shown.kernel_count = 0;
    if (of->kind == UNIT_FUNCTIONS && !shown.function_count) return true;
    cJSON *entry = add_object(units);
    cJSON_AddStringToObject(entry, "source", container->source);
    if (of->member) cJSON_AddStringToObject(entry, "member", of->member);
    cJSON_AddBoolToObject(entry, "is_finished", of->kind != UNIT_UNFINISHED);
    cJSON *functions = cJSON_AddArrayToObject(entry, "functions");
    for (uint32_t f = 0; f < container->function_count; f++)
        cJSON_AddItemToArray(functions, cJSON_CreateString(container->functions[f].name));
    cJSON *kernels = cJSON_AddArrayToObject(entry, "kernels"), *images = cJSON_AddArrayToObject(entry, "images");
    for (uint32_t k = 0; k < container->kernel_count; k++) describe_kernel(add_object(kernels), &container->kernels[k]);

    unsigned unknown = 0;
    for (const hd_image *image = container->images; image != container->images + container->image_count; image++) {
        unknown += !image->target.architecture;
        if (!image->target.architecture) continue;
        cJSON *described = add_object(images);
        describe_image(described, image, container);
        if (!folder || image->format == HD_FORMAT_NATIVE) continue;
        char path[PATH_MAX];
        choose_path(path, folder, container->source, image, units);
        if (!write_image(path, image)) return false;
        cJSON_AddStringToObject(described, "file", path);
    }
    cJSON_AddNumberToObject(entry, "unknown_images", unknown);
    return true;
}

static void print_kernel(const cJSON *kernel) {
    printf("  kernel %s(", text_of(kernel, "name"));
    const cJSON *parameter;
    cJSON_ArrayForEach(parameter, cJSON_GetObjectItem(kernel, "parameters")) {
        const char *type = text_of(parameter, "type"), *name = text_of(parameter, "name");
        bool is_joined = !*name || (*type && type[strlen(type) - 1] == '*');
        printf("%s%s%s%s", type, is_joined ? "" : " ", name, parameter->next ? ", " : "");
    }
    puts(")");
}

static void print_image(const cJSON *image, int kernel_count) {
    bool is_bitcode = strcmp(text_of(image, "format"), hd_format_name(HD_FORMAT_BITCODE)) == 0;
    printf(is_bitcode ? "  bitcode %-14s %s" : "  image  %-15s %s", text_of(image, "architecture"),
           text_of(image, "format"));
    if (text_of(image, "version")) printf(" %s", text_of(image, "version"));
    const cJSON *bytes = cJSON_GetObjectItem(image, "bytes");
    if (bytes) printf(", %.0f bytes", cJSON_GetNumberValue(bytes));
    int held = cJSON_GetArraySize(cJSON_GetObjectItem(image, "kernels"));
    if (held != kernel_count && !is_bitcode) printf(", %d of the kernels", held);
    const cJSON *need;
    cJSON_ArrayForEach(need, cJSON_GetObjectItem(image, "needs")) printf(", needs %s", cJSON_GetStringValue(need));
    if (text_of(image, "driver_options")) printf(", built with %s", text_of(image, "driver_options"));
    if (text_of(image, "file")) printf(" -> %s", text_of(image, "file"));
    putchar('\n');
}

static void print_unit(const cJSON *entry) {
    printf("%s%s%s%s\n", text_of(entry, "source"), text_of(entry, "member") ? " in " : "",
           text_of(entry, "member") ? text_of(entry, "member") : "",
           cJSON_IsTrue(cJSON_GetObjectItem(entry, "is_finished")) ? "" : ", unfinished: link it with heddle-cc");
    const cJSON *each, *kernels = cJSON_GetObjectItem(entry, "kernels");
    cJSON_ArrayForEach(each, kernels) print_kernel(each);
    cJSON_ArrayForEach(each, cJSON_GetObjectItem(entry, "functions"))
        printf("  function %s\n", cJSON_GetStringValue(each));
    cJSON_ArrayForEach(each, cJSON_GetObjectItem(entry, "images")) print_image(each, cJSON_GetArraySize(kernels));
    double unknown = cJSON_GetNumberValue(cJSON_GetObjectItem(entry, "unknown_images"));
    if (unknown > 0) printf("  and %.0f more of kinds that only a newer Heddle knows\n", unknown);
}

static bool make_folder(const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST) return true;
    fprintf(stderr, "heddle: cannot make the folder '%s': %s\n", path, strerror(errno));
    return false;
}

int run_inspect(char **words) {
    command_line given = read_command_line(words, INSPECT_USAGE, true);
    if (!given.file) {
        fputs("heddle: name the file to inspect; usage: " INSPECT_USAGE "\n", stderr);
        return EXIT_USAGE;
    }
    binary file;
    bool succeeded = read_binary(given.file, &file) && (!given.folder || make_folder(given.folder));
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "file", given.file);
    cJSON *units = cJSON_AddArrayToObject(report, "units");
    for (size_t i = 0; i < file.count && succeeded; i++) succeeded = describe_unit(units, &file.units[i], given.folder);
    release_binary(&file);
    if (succeeded && given.wants_json) return print_json(report);

    for (const cJSON *each = units ? units->child : NULL; each && succeeded; each = each->next) print_unit(each);
    if (succeeded && !cJSON_GetArraySize(units))
        printf("%s has no kernels. Those of its shared libraries are listed with each library.\n", given.file);
    cJSON_Delete(report);
    return !succeeded;
}
