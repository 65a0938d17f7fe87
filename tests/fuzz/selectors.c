// Any text as a selector, and as each variable that hides devices. Letter case and spaces around it must not matter,
// and a refusal must name its source.
#include "runtime/select.h"
#include "runtime/visibility.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_selector(const char *text, const char *shouted) {
    hd_selector parsed, again;
    hd_status status = hd_selector_parse(text, "SOURCE", &parsed);
    if (status != HD_OK && !strstr(hd_last_error(), "SOURCE")) abort();
    if (hd_selector_parse(shouted, "", &again) != status) abort();
    if (status != HD_OK) return;
    if (parsed.kind != again.kind || parsed.family != again.family || parsed.ordinal != again.ordinal) abort();
    if (parsed.kind == HD_SELECT_BACKEND && parsed.family >= HD_FAMILY_COUNT) abort();
}

static void check_filter(hd_filter_kind kind, const char *text, const char *shouted) {
    hd_filter parsed, again;
    hd_status status = hd_filter_parse(kind, text, &parsed);
    if (status != HD_OK && !strstr(hd_last_error(), kind == HD_ONEAPI_DEVICE_SELECTOR ? "ONEAPI_" : "SYCL_")) abort();
    if (hd_filter_parse(kind, shouted, &again) != status) abort();
    if (status == HD_OK && memcmp(&parsed, &again, sizeof parsed) != 0) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    char *text = strndup((const char *)data, size), *shouted;
    if (!text || asprintf(&shouted, " %s\r\n", text) < 0) abort();
    for (char *at = shouted; *at; at++) *at = (char)toupper((unsigned char)*at);
    check_selector(text, shouted);
    for (hd_filter_kind kind = 0; kind < HD_FILTER_KINDS; kind++) check_filter(kind, text, shouted);
    free(text);
    free(shouted);
    return 0;
}
