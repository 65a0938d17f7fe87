#include "runtime/select.h"

#include "runtime/devices.h"
#include "runtime/module.h"
#include "runtime/ranks.h"
#include "runtime/visibility.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_kind(const char *word, hd_selector *out) {
    out->kind = strcmp(word, "gpu") == 0 ? HD_SELECT_GPU : HD_SELECT_BACKEND;
    while (out->family < HD_FAMILY_COUNT && strcmp(word, hd_families[out->family].name) != 0) out->family++;
    return out->kind == HD_SELECT_GPU || out->family < HD_FAMILY_COUNT;
}

hd_status hd_selector_parse(const char *text, const char *origin, hd_selector *out) {
    *out = (hd_selector){.kind = HD_SELECT_ANY};
    char words[64], *number = words;
    bool fits = hd_normalize_word(text ? text : "", words, sizeof words);
    if (!*words) return HD_OK;
    const char *junk = strsep(&number, ":");
    if (fits && parse_kind(junk, out)) {
        out->has_ordinal = number;
        if (!number || hd_parse_count(number, INT_MAX, &out->ordinal)) return HD_OK;
        junk = number;
    }
    return hd_fail(HD_ERROR_ARGUMENT,
                   "%s \"%.100s\" is not understood at \"%s\"; use cpu, gpu, cuda, hip, opencl or an id", origin, text,
                   junk);
}

// A walk over the devices that a selector admits, from the best: GPUs first, and the CPU's own back end before OpenCL.
typedef struct {
    hd_selector wanted;
    hd_visibility visibility;
    unsigned gpus_seen;
    hd_device *chosen, *first, *last_resort;
    hd_message first_refusal;
} search;

// With no code for it, a back end is opened only to warn that its GPU lies idle.
static bool is_worth_opening(const search *state, const hd_backend *backend) {
    if (state->wanted.kind == HD_SELECT_BACKEND) return backend->family == state->wanted.family;
    return state->wanted.kind == HD_SELECT_GPU || !backend->may_have_gpu || hd_modules_have_code_for(backend->family) ||
           backend->may_have_gpu();
}

static hd_status check_usable(hd_device *device) {
    TRY(hd_device_check_fork(device));
    return hd_modules_fit(device);
}

static void consider(search *state, hd_device *device) {
    const hd_selector *wanted = &state->wanted;
    if (wanted->has_ordinal) {
        if ((wanted->kind == HD_SELECT_GPU ? state->gpus_seen++ : device->ordinal) == wanted->ordinal)
            state->first = state->chosen = device;
        return;
    }
    if (check_usable(device) == HD_OK) state->chosen = device;
    if (!state->first) {
        state->first = device;
        hd_save_error(&state->first_refusal);
    }
    if (!state->last_resort || device->backend->family == HD_FAMILY_CPU) state->last_resort = device;
}

// Stops at the first that will do, so that later back ends' drivers are not loaded.
static void search_among(search *state, unsigned type) {
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT && !state->chosen; family++) {
        const hd_backend *backend = hd_backends[family];
        if (!(backend->device_types & type) || hd_hider_of_backend(&state->visibility, backend) ||
            (type == HD_TYPE_GPU && !is_worth_opening(state, backend)) ||
            (state->wanted.kind == HD_SELECT_BACKEND && family != state->wanted.family))
            continue;
        hd_device_list *list = hd_devices(family);
        for (hd_device *device = list->devices; device < list->devices + list->count && !state->chosen; device++)
            if (hd_type_of(device) == type && !hd_hider_of_device(&state->visibility, device)) consider(state, device);
    }
}

// The ranks of a machine take its usable GPUs of that back end in turn.
static hd_device *take_turn(const search *state) {
    hd_device *first = state->chosen, *usable[HD_MAX_DEVICES_PER_BACKEND] = {first};
    unsigned rank = hd_read_local_rank().index, count = 1;
    if (!rank || !first || !first->info.is_gpu || state->wanted.has_ordinal) return first;
    hd_device_list *list = hd_devices(first->backend->family);
    for (hd_device *device = first + 1; device < list->devices + list->count; device++)
        if (device->info.is_gpu && !hd_hider_of_device(&state->visibility, device) && check_usable(device) == HD_OK)
            usable[count++] = device;
    return usable[rank % count];
}

// If no match can run every kernel, the last resort is taken, and the launches that it cannot serve say why.
static hd_device *choose(search *state) {
    hd_message earlier;
    hd_save_error(&earlier);
    search_among(state, HD_TYPE_GPU);
    if (state->wanted.kind != HD_SELECT_GPU) search_among(state, HD_TYPE_CPU);
    hd_device *best = state->chosen ?: state->last_resort, *chosen = take_turn(state) ?: best;
    hd_restore_error(HD_OK, &earlier);

    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (best && best != state->first && !atomic_flag_test_and_set(&has_warned))
        fprintf(stderr, "heddle: using %s instead of %s: %s. Setting HEDDLE_DEVICE=%s skips this check.\n", chosen->id,
                state->first->id, state->first_refusal.text, chosen->id);
    return chosen;
}

static hd_status add_device_list(hd_status status) {
    hd_device_set visible;
    TRY(hd_visible_devices(&visible));
    hd_extend_error(status, ":");
    for (unsigned i = 0; i < visible.count; i++)
        hd_extend_error(status, "\n  %s  %s", visible.devices[i]->id, visible.devices[i]->name);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        hd_message absences = hd_explain_absences(family);
        char *rest;
        for (const char *line = strtok_r(absences.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            hd_extend_error(status, "\n  %s", line);
    }
    return status;
}

hd_status hd_select_device(const char *text, hd_device **out) {
    search state = {0};
    TRY(hd_visibility_read(&state.visibility));
    const char *origin = "the selector";
    hd_status status = hd_selector_parse(text, origin, &state.wanted);
    if (status == HD_OK && state.wanted.kind == HD_SELECT_ANY) {
        origin = "HEDDLE_DEVICE";
        text = getenv(origin);
        status = hd_selector_parse(text, origin, &state.wanted);
    }
    if (status != HD_OK) return add_device_list(status);

    hd_device *device = choose(&state);
    if (!device && state.wanted.kind == HD_SELECT_ANY)
        return add_device_list(hd_fail(HD_ERROR_NO_DEVICE, "no device can be used"));
    if (!device)
        return add_device_list(
            hd_fail(HD_ERROR_NO_DEVICE, "%s \"%.100s\" matches no device; choose one of these", origin, text));
    TRY(hd_device_check_fork(device));
    *out = device;
    return HD_OK;
}
