// Opens CUPTI. Whatever goes wrong is a warning: the program runs on, and the runtime times its own work by events.
#include "runtime/backends/library.h"
#include "text/words.h"
#include "trace/cupti/cupti.h"
#include "trace/cupti/fields.h"
#include "trace/cupti/find.h"

#include <dlfcn.h>
#include <heddle/version.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WITHOUT_CUPTI "only Heddle's own calls and work are traced, with events for the times"
#define GIVE_PATH "set HEDDLE_CUPTI to libcupti.so or to a CUDA toolkit's folder"

hd_cupti_library cupti;
static char chosen[PATH_MAX], first_refusal[PATH_MAX + 64];

PRINTF_LIKE(1) static void warn(const char *format, ...) {
    char message[3 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: warning: %s\n", message);
}

static bool open_library(const char *path) {
#define SYMBOL(name, parameters) {#name, offsetof(hd_cupti_library, name), true},
    static const hd_symbol symbols[] = {HD_CUPTI_FUNCTIONS(SYMBOL)};
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *missing = library ? hd_bind_symbols(library, symbols, sizeof symbols / sizeof *symbols, &cupti) : NULL;
    if (library && !missing) return snprintf(chosen, sizeof chosen, "%s", path);
    // A bare name is only a guess.
    if (*first_refusal || !strchr(path, '/')) return false;
    if (library)
        snprintf(first_refusal, sizeof first_refusal, " (%s lacks %s)", path, missing);
    else
        snprintf(first_refusal, sizeof first_refusal, " (%s)", dlerror());
    return false;
}

static const char *name_of(int result) {
    const char *name = NULL;
    cupti.cuptiGetResultString(result, &name);
    return name ?: "an unknown error";
}

static bool start_calls(void) {
    int result = watch_calls();
    if (result == HD_CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        warn("another tool, such as a profiler or debugger, holds CUPTI's one subscription, so " WITHOUT_CUPTI
             "; run without that tool to see more");
    else if (result != HD_CUPTI_SUCCESS)
        warn("%s gave %s, so " WITHOUT_CUPTI "; " GIVE_PATH ", of a release no newer than the driver", chosen,
             name_of(result));
    else if (hd_trace_wants_details_() && cuda_field_lists <= 1)
        warn("CUDA's calls are shown without arguments, since Heddle was built without CUPTI's headers; build it with "
             "-DHEDDLE_CUPTI=FOLDER, a CUDA toolkit's");
    return result == HD_CUPTI_SUCCESS;
}

static bool start_activity(void) {
    uint32_t version = 0;
    cupti.cuptiGetVersion(&version);
    if (!hd_cupti_records_are_known(version)) {
        warn("%s has version %u, whose records this Heddle cannot read, so only Heddle's own work is timed, with "
             "events; " GIVE_PATH ", of CUDA 11 to 13",
             chosen, version);
        return false;
    }
    int result = watch_activity();
    if (result != HD_CUPTI_SUCCESS)
        warn("%s cannot watch the GPU (%s), so only Heddle's own work is timed, with events; " GIVE_PATH
             ", of a release that knows this GPU",
             chosen, name_of(result));
    return result == HD_CUPTI_SUCCESS;
}

static void start(void) {
    const char *given = secure_getenv("HEDDLE_CUPTI");
    if (given && (!*given || hd_is_true_word(given))) given = NULL;
    if (given && hd_is_false_word(given)) return;
    if (!hd_trace_accepts_(HD_VERSION)) {
        if (getenv("HEDDLE_SUBSCRIBERS"))
            warn("the program's libheddle is of another release or has no subscriber, so " WITHOUT_CUPTI
                 "; use the `heddle` that came with it");
    } else if (!find_cupti(given, HEDDLE_CUPTI, open_library)) {
        warn("CUPTI was not found%s%s%s, so " WITHOUT_CUPTI "; " GIVE_PATH, given ? " at " : "", given ?: "",
             first_refusal);
    } else if (start_calls()) {
        hd_trace_leave_to_cupti_(start_activity());
    }
}

// The driver calls this from cuInit. A result of 0 would make that fail.
HD_API_ int InitializeInjection(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return 1;
}
