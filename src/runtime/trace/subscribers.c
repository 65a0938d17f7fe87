// Loads the tools that HEDDLE_SUBSCRIBERS names, and passes events to them.
#include "runtime/arithmetic.h"
#include "runtime/trace/trace.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <heddle/version.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SUBSCRIBERS = 8 };

bool hd_has_subscribers;
static hd_subscriber subscribers[MOST_SUBSCRIBERS];
static void *libraries[MOST_SUBSCRIBERS];
static unsigned count;
static bool wants_details;
static _Thread_local int this_thread;

bool hd_trace_accepts_(int version) { return hd_has_subscribers && version == HD_VERSION; }
bool hd_trace_wants_details_(void) { return wants_details; }

int hd_trace_thread(void) { return this_thread ?: (this_thread = gettid()); }
static void forget_thread(void) { this_thread = 0; }

void hd_trace_tell_(const hd_trace_event *event) {
    int programs_errno = errno;
    for (const hd_subscriber *each = subscribers; each < subscribers + count; each++)
        each->on_event(event, each->context);
    errno = programs_errno;
}

void hd_trace_lose_(uint64_t lost, const char *reason) {
    if (lost) hd_trace_tell_(&(hd_trace_event){HD_TRACE_LOST, .time_ns = hd_now_ns(), .name = reason, .count = lost});
}

static void pass_over(const char *path, const char *reason) {
    fprintf(stderr, "heddle: going on without the subscriber '%s': %s; correct HEDDLE_SUBSCRIBERS\n", path, reason);
}

static bool is_loaded(const void *library) {
    for (unsigned i = 0; i < count; i++)
        if (libraries[i] == library) return true;
    return false;
}

// NULL, or why it cannot be used. No library is closed: events may come until the process ends.
static const char *load(const char *path) {
    if (count == MOST_SUBSCRIBERS) return "the limit is 8 subscribers";
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return dlerror();
    if (is_loaded(library)) return NULL;
    bool (*subscribe)(unsigned, hd_subscriber *) = dlsym(library, "hd_subscribe");
    if (!subscribe) return "it does not define hd_subscribe";
    hd_subscriber wishes = {0};
    if (!subscribe(HD_TRACE_VERSION, &wishes)) return NULL;
    if (!wishes.on_event) return "its hd_subscribe set no on_event";
    wants_details |= wishes.wants_details;
    libraries[count] = library;
    subscribers[count++] = wishes;
    return NULL;
}

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);) *--end = '\0';
    return text;
}

__attribute__((constructor)) static void load_subscribers(void) {
    const char *given = secure_getenv("HEDDLE_SUBSCRIBERS");
    char *list = given ? strdup(given) : NULL;
    for (char *rest = list, *path; (path = strsep(&rest, ":;"));) {
        path = trim(path);
        const char *refusal = *path ? load(path) : NULL;
        if (refusal) pass_over(path, refusal);
    }
    free(list);
    hd_has_subscribers = count;
    if (count) pthread_atfork(NULL, NULL, forget_thread);
}
