// A subscriber, which prints each kernel's time. It needs Heddle's headers alone:
//
//     cc -shared -fPIC -Ibuild/include examples/kernel_times.c -o kernel_times.so
//     HEDDLE_SUBSCRIBERS=./kernel_times.so ./app
#include <heddle/subscriber.h>
#include <stdio.h>

static _Atomic long kernels;

static void on_event(const hd_trace_event *event, void *context) {
    if (event->kind != HD_TRACE_KERNEL) return;
    kernels++;
    fprintf(context, "%s on %s: %.1f us\n", event->name, event->device, (double)(event->end_ns - event->time_ns) / 1e3);
}

bool hd_subscribe(unsigned version, hd_subscriber *subscriber) {
    if (version < HD_TRACE_VERSION) return false; // an older runtime lacks fields that this header has
    subscriber->on_event = on_event;
    subscriber->context = stderr;
    return true;
}

__attribute__((destructor)) static void print_total(void) { fprintf(stderr, "%ld kernels ran\n", kernels); }
