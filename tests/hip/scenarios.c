// Whole-process behaviour that only the HIP stand-in shows: hip_scenarios NAME [ARGUMENT...]
#include "runtime/backends/hip/driver.h"

#include <dlfcn.h>
#include <heddle.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: expected %s\n", __LINE__, #condition), exit(3)))

HD_KERNEL static void add(uint32_t *values, uint32_t amount) { values[hd_global_id(0)] += amount; }

static char **words;

static hd_queue *open_queue(const char *selector) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, selector));
    return queue;
}

static void *function_of_hip(const char *name) {
    void *function = dlsym(dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD), name);
    EXPECT(function);
    return function;
}

// pass_around SELECTOR SELECTOR: each device adds to the values, and each queue makes one of the copies between them.
static void pass_around(void) {
    enum { COUNT = (9 << 20) / 4 + 3, BYTES = 4 * COUNT }; // more than the runtime relays at once
    static uint32_t plain[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) plain[i] = 7 * i;
    hd_queue *first = open_queue(words[0]), *second = open_queue(words[1]);
    uint32_t *here = hd_alloc(first, HD_DEVICE, BYTES), *there = hd_alloc(second, HD_DEVICE, BYTES);
    hd_copy(first, here, plain, BYTES);
    hd_launch(first, hd_range(COUNT), add, here, 1);
    hd_copy(first, there, here, BYTES);
    hd_check(hd_wait(first));
    hd_launch(second, hd_range(COUNT), add, there, 20);
    hd_event *added;
    hd_check(hd_event_record(second, &added));
    hd_queue_wait_event(first, added);
    hd_copy(first, here, there, BYTES);
    hd_launch(first, hd_range(COUNT), add, here, 300);
    hd_check(hd_wait(first));
    hd_copy(second, plain, here, BYTES);
    hd_check(hd_wait(second));
    for (uint32_t i = 0; i < COUNT; i++) EXPECT(plain[i] == 7 * i + 321);
    printf("%s and %s agree\n", hd_queue_device_id(first), hd_queue_device_id(second));
    hd_event_destroy(added);
    hd_free(first, here);
    hd_free(second, there);
    hd_queue_destroy(first);
    hd_queue_destroy(second);
}

// submit X Y Z: leaves before the stand-in would run so many items.
static void submit(void) {
    size_t size[3];
    for (int d = 0; d < 3; d++) size[d] = strtoull(words[d], NULL, 0);
    hd_queue *queue = open_queue("hip");
    hd_check(hd_launch(queue, hd_range(size[0], size[1], size[2]), add, hd_alloc(queue, HD_DEVICE, 4), 1));
    _exit(0);
}

// stray WHERE: gives a kernel memory that it must not touch.
static void stray(void) {
    static uint32_t plain[64];
    hd_queue *queue = open_queue("hip:0");
    uint32_t *values = hd_alloc(queue, HD_DEVICE, sizeof plain);
    if (strcmp(words[0], "plain") == 0) values = plain;
    if (strcmp(words[0], "other_gpu") == 0) values = hd_alloc(open_queue("hip:1"), HD_DEVICE, sizeof plain);
    if (strcmp(words[0], "freed") == 0) hd_free(queue, values), hd_pool_trim(queue);
    hd_launch(queue, hd_range(strcmp(words[0], "past_the_end") == 0 ? 65 : 64), add, values, 1);
    hd_check(hd_wait(queue));
    puts("no fault");
}

static void wrap_stream_of_first_gpu(void) {
    static hd_queue *first, *wrapper;
    hd_native native;
    hd_check(hd_queue_native(first = open_queue("hip:0"), &native));
    hd_check(hd_queue_from_native(&wrapper, words[0], native.stream));
}

static void locate_callers_registered_memory(void) {
    static char memory[4096];
    hd_queue *queue = open_queue("hip");
    hd_twin_driver hip = {.pin = function_of_hip("hipHostRegister")};
    EXPECT(hip.pin(memory, sizeof memory, HD_TWIN_REGISTER_MAPPED) == 0);
    puts(hd_pointer_space(queue, memory + 5) == HD_HOST ? "kernels reach it" : "it is plain");
    hd_queue_destroy(queue);
}

#define SCENARIO(name) {#name, name}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(pass_around), SCENARIO(submit), SCENARIO(stray), SCENARIO(wrap_stream_of_first_gpu),
                     SCENARIO(locate_callers_registered_memory)};
    EXPECT(argc > 1);
    words = argv + 2;
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    return 3;
}
