#include "runtime/visibility.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(HD_MAX_DEVICES_PER_BACKEND == 32, "a filter has one bit for each");
enum { LONGEST_VALUE = 1023 };
#define ALL UINT32_MAX

// Some of the devices: those that each field admits.
typedef struct {
    uint32_t families, types, ordinals;
} term;

static const term everything = {ALL, ALL, ALL};

typedef struct {
    const char *word;
    uint32_t bits;
} named_bits;

// DPC++ has back ends and devices that Heddle lacks. Their names are valid, and match nothing.
static const named_bits backend_words[] = {{"*", ALL},
                                           {"cuda", 1 << HD_FAMILY_CUDA},
                                           {"hip", 1 << HD_FAMILY_HIP},
                                           {"opencl", 1 << HD_FAMILY_SPIRV},
                                           {"native_cpu", 1 << HD_FAMILY_CPU},
                                           {"level_zero", 0},
                                           {"level0", 0},
                                           {"esimd_emulator", 0},
                                           {0}};
static const named_bits type_words[] = {{"*", ALL},  {"cpu", HD_TYPE_CPU}, {"gpu", HD_TYPE_GPU},
                                        {"fpga", 0}, {"acc", 0},           {0}};

static bool narrow(uint32_t *field, const named_bits *words, const char *word) {
    while (words->word && strcmp(words->word, word) != 0) words++;
    if (words->word) *field &= words->bits;
    return words->word;
}

static bool narrow_ordinals(term *devices, const char *word) {
    unsigned ordinal;
    if (!hd_parse_count(word, INT32_MAX, &ordinal)) return false;
    devices->ordinals &= ordinal < HD_MAX_DEVICES_PER_BACKEND ? 1U << ordinal : 0;
    return true;
}

static void include(hd_filter *filter, term devices) {
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        if (!(devices.families >> family & 1)) continue;
        if (devices.types & HD_TYPE_CPU) filter->cpus[family] |= devices.ordinals;
        if (devices.types & HD_TYPE_GPU) filter->gpus[family] |= devices.ordinals;
    }
}

// Each parser cuts up a normalised value, and gives the token that it does not understand, or NULL.

static const char *parse_oneapi_term(char *text, hd_filter *filter) {
    term backend = everything;
    const char *name = strsep(&text, ":");
    if (!narrow(&backend.families, backend_words, name) || !text) return name;
    for (const char *word; (word = strsep(&text, ","));) {
        term devices = backend;
        if (!narrow(&devices.types, type_words, word) && !narrow_ordinals(&devices, word)) return word;
        include(filter, devices);
    }
    return NULL;
}

static const char *parse_oneapi_selector(char *text, hd_filter *out) {
    hd_filter discarded = {0};
    bool accepts_any = false;
    for (char *each; (each = strsep(&text, ";"));) {
        if (!*each) continue;
        bool discards = *each == '!';
        const char *junk = parse_oneapi_term(each + discards, discards ? &discarded : out);
        if (junk) return junk;
        accepts_any |= !discards;
    }
    if (!accepts_any) include(out, everything);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        out->cpus[family] &= ~discarded.cpus[family];
        out->gpus[family] &= ~discarded.gpus[family];
    }
    return NULL;
}

// Each of "backend:type:number" may be left out.
static const char *parse_device_filter(char *text, hd_filter *out) {
    for (char *each; (each = strsep(&text, ","));) {
        if (!*each) continue;
        term devices = everything;
        for (const char *word; (word = strsep(&each, ":"));)
            if (!narrow(&devices.families, backend_words, strcmp(word, "host") == 0 ? "native_cpu" : word) &&
                !narrow(&devices.types, type_words, word) && !narrow_ordinals(&devices, word))
                return word;
        include(out, devices);
    }
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): one of a table
static const char *parse_backend(char *text, hd_filter *out) {
    term devices = everything;
    if (!narrow(&devices.families, backend_words, strncmp(text, "pi_", 3) == 0 ? text + 3 : text)) return text;
    include(out, devices);
    return NULL;
}

static const struct {
    const char *name, *form;
    const char *(*parse)(char *text, hd_filter *out);
} variables[HD_FILTER_KINDS] = {
    [HD_ONEAPI_DEVICE_SELECTOR] = {"ONEAPI_DEVICE_SELECTOR",
                                   "BACKEND:DEVICES, as in \"cuda:0,1;opencl:gpu;!hip:*\", with the back ends cuda, "
                                   "hip, opencl, native_cpu or *, and without sub-devices",
                                   parse_oneapi_selector},
    [HD_SYCL_DEVICE_FILTER] = {"SYCL_DEVICE_FILTER", "BACKEND:TYPE:NUMBER, as in \"cuda:gpu:0,opencl,host\"",
                               parse_device_filter},
    [HD_SYCL_BE] = {"SYCL_BE", "PI_CUDA, PI_HIP or PI_OPENCL", parse_backend},
};

hd_status hd_filter_parse(hd_filter_kind kind, const char *text, hd_filter *out) {
    *out = (hd_filter){0};
    char words[LONGEST_VALUE + 1];
    if (!hd_normalize_word(text, words, sizeof words))
        return hd_fail(HD_ERROR_ARGUMENT, "%s has more than %d characters; shorten it", variables[kind].name,
                       LONGEST_VALUE);
    if (!*words) {
        include(out, everything);
        return HD_OK;
    }
    const char *junk = variables[kind].parse(words, out);
    if (!junk) return HD_OK;
    return hd_fail(HD_ERROR_ARGUMENT, "%s \"%.200s\" is not understood at \"%.50s\"; unset it, or write %s",
                   variables[kind].name, text, junk, variables[kind].form);
}

hd_status hd_visibility_read(hd_visibility *out) {
    for (hd_filter_kind kind = 0; kind < HD_FILTER_KINDS; kind++) {
        const char *text = getenv(variables[kind].name);
        TRY(hd_filter_parse(kind, text ? text : "", &out->filters[kind]));
    }
    return HD_OK;
}

static const char *hider_of(const hd_visibility *visibility, hd_family_id family, unsigned types, uint32_t ordinals) {
    for (hd_filter_kind kind = 0; kind < HD_FILTER_KINDS; kind++) {
        const hd_filter *filter = &visibility->filters[kind];
        uint32_t shown =
            (types & HD_TYPE_CPU ? filter->cpus[family] : 0) | (types & HD_TYPE_GPU ? filter->gpus[family] : 0);
        if (!(shown & ordinals)) return variables[kind].name;
    }
    return NULL;
}

const char *hd_hider_of_device(const hd_visibility *visibility, const hd_device *device) {
    return hider_of(visibility, device->backend->family, hd_type_of(device), 1U << device->ordinal);
}

const char *hd_hider_of_backend(const hd_visibility *visibility, const hd_backend *backend) {
    return hider_of(visibility, backend->family, backend->device_types, ALL);
}
