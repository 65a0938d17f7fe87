#include "runtime/select.h"

#include "runtime/devices.h"
#include "runtime/module.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char kind[64]; // a back end's name, "gpu", or empty for any device
    bool has_ordinal;
    unsigned ordinal;
} selector;

static bool is_known_kind(const char *kind) {
    static const char *const kinds[] = {"cpu", "gpu", "cuda", "hip", "opencl"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(kind, kinds[i]) == 0) return true;
    return false;
}

static bool parse(const char *text, selector *out) {
    *out = (selector){0};
    if (!hd_normalize_word(text ? text : "", out->kind, sizeof out->kind)) return false;
    if (!*out->kind) return true;
    char *colon = strchr(out->kind, ':');
    if (colon) {
        *colon = '\0';
        out->has_ordinal = true;
        if (!hd_parse_count(colon + 1, INT_MAX, &out->ordinal)) return false;
    }
    return is_known_kind(out->kind);
}

static bool admits(const selector *wanted, const hd_backend *backend) {
    if (!*wanted->kind) return true;
    if (strcmp(wanted->kind, "gpu") == 0) return backend->is_gpu;
    return strcmp(wanted->kind, hd_families[backend->family].name) == 0;
}

// GPUs come first. Only the back ends that the selector admits are opened.
static unsigned list_matches(const selector *wanted, hd_device *matches[HD_MAX_DEVICES]) {
    unsigned count = 0, position = 0;
    for (int gpus = 1; gpus >= 0; gpus--) {
        for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
            if (hd_backends[family]->is_gpu != gpus || !admits(wanted, hd_backends[family])) continue;
            hd_device_list *list = hd_devices(family);
            for (unsigned i = 0; i < list->count; i++, position++)
                if (!wanted->has_ordinal || position == wanted->ordinal) matches[count++] = &list->devices[i];
        }
    }
    return count;
}

static hd_status add_device_list(hd_status status) {
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        const hd_device_list *list = hd_devices(family);
        for (unsigned i = 0; i < list->count; i++)
            hd_extend_error(status, "\n  %s  %s", list->devices[i].id, list->devices[i].name);
        if (!list->count) hd_extend_error(status, "\n  no %s device: %s", hd_families[family].name, list->absence.text);
    }
    return status;
}

static hd_status check_usable(hd_device *device) {
    TRY(hd_device_check_fork(device));
    return hd_modules_fit(device);
}

// If no match can run every kernel, the last resort is taken, and the launches that it cannot serve say why.
static hd_device *choose(hd_device *const *matches, unsigned count, hd_device *last_resort) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    hd_message earlier, first_refusal = {""};
    hd_save_error(&earlier);
    hd_device *chosen = NULL;
    for (unsigned i = 0; i < count && !chosen; i++) {
        if (check_usable(matches[i]) == HD_OK)
            chosen = matches[i];
        else if (i == 0)
            hd_save_error(&first_refusal);
    }
    hd_restore_error(HD_OK, &earlier);

    if (!chosen) chosen = last_resort;
    if (chosen != matches[0] && !atomic_flag_test_and_set(&has_warned))
        fprintf(stderr, "heddle: using %s instead of %s: %s. Setting HEDDLE_DEVICE=%s skips this check.\n", chosen->id,
                matches[0]->id, first_refusal.text, chosen->id);
    return chosen;
}

hd_status hd_select_device(const char *text, hd_device **out) {
    const char *origin = "the selector";
    selector wanted;
    bool parsed = parse(text, &wanted);
    if (parsed && !*wanted.kind) {
        origin = "HEDDLE_DEVICE";
        text = getenv("HEDDLE_DEVICE");
        parsed = parse(text, &wanted);
    }
    if (!parsed)
        return add_device_list(
            hd_fail(HD_ERROR_ARGUMENT,
                    "%s \"%.100s\" is not understood; use cpu, gpu, cuda, hip, opencl or an id:", origin, text));

    hd_device *matches[HD_MAX_DEVICES];
    unsigned count = list_matches(&wanted, matches);
    if (!count && !*wanted.kind) return add_device_list(hd_fail(HD_ERROR_NO_DEVICE, "no device can be used:"));
    if (!count)
        return add_device_list(
            hd_fail(HD_ERROR_NO_DEVICE, "%s \"%.100s\" matches no device; choose one of these:", origin, text));

    hd_device *device = count == 1 ? matches[0] : choose(matches, count, matches[*wanted.kind ? 0 : count - 1]);
    TRY(hd_device_check_fork(device));
    *out = device;
    return HD_OK;
}
