// hd_launch expands to begin, a call of the kernel's stub, and end. The stub says which kernel it is and stores its
// arguments. An argument's expression may launch too, so each thread keeps a stack of the launches it has begun.
#include "runtime/constants.h"
#include "runtime/devices.h"
#include "runtime/messages.h"
#include "runtime/module.h"
#include "runtime/queue.h"

#include <heddle/launch.h>
#include <stdio.h>

HD_API_ void *hd_kernel_arguments_(const hd_kernel_record *kernel);
HD_API_ size_t hd_global_id(unsigned dimension);
HD_API_ size_t hd_global_size(unsigned dimension);

enum { MOST_NESTED_LAUNCHES = 32 };

typedef struct {
    hd_queue *queue;
    hd_shape shape;
    const hd_kernel_record *kernel;
    unsigned stub_calls;
} begun_launch;

static _Thread_local struct {
    unsigned depth;
    begun_launch stack[MOST_NESTED_LAUNCHES + 1]; // all that are too deep share the last
    hd_launch_block block;                        // one is enough: nothing runs between a stub and its end
} this_thread;

static begun_launch *launch_at(unsigned depth) {
    return &this_thread.stack[depth < MOST_NESTED_LAUNCHES ? depth : MOST_NESTED_LAUNCHES];
}

// There is no queue to hold these errors, and nobody to return them to.
static void report_misuse(const char *message) {
    hd_fail(HD_ERROR_ARGUMENT, "%s", message);
    fprintf(stderr, "heddle: %s\n", message);
}

void hd_launch_begin_(hd_queue *queue, hd_shape shape) {
    *launch_at(this_thread.depth++) = (begun_launch){queue, shape, NULL, 0};
}

void *hd_kernel_arguments_(const hd_kernel_record *kernel) {
    if (this_thread.depth) {
        begun_launch *launch = launch_at(this_thread.depth - 1);
        launch->kernel = kernel;
        launch->stub_calls++;
    } else {
        char message[HD_MESSAGE_BYTES];
        snprintf(message, sizeof message,
                 "kernel '%s' was called directly, and did not run; use hd_launch(queue, range, kernel, arguments...)",
                 hd_kernel_name(kernel));
        report_misuse(message);
    }
    return this_thread.block.arguments;
}

static hd_status fail_not_a_kernel(const char *call) {
    return hd_fail(HD_ERROR_ARGUMENT,
                   "the function given to %s is not a kernel; mark it HD_KERNEL, and compile its file with heddle-cc",
                   call);
}

static hd_status count_items(const size_t size[3], const char *kernel, uint64_t *items) {
    bool overflows = __builtin_mul_overflow(size[0], size[1], items) || __builtin_mul_overflow(*items, size[2], items);
    if (!size[0] || !size[1] || !size[2])
        *items = 0;
    else if (overflows || *items > INT64_MAX)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "the range %zu x %zu x %zu of kernel '%s' has 2^63 items or more; look for a negative size",
                       size[0], size[1], size[2], kernel);
    return HD_OK;
}

static hd_status run(const begun_launch *launch, const hd_signature *signature, const hd_function *function,
                     hd_launch_block *block) {
    hd_queue *queue = launch->queue;
    uint32_t uses = function->traits->uses;
    if (uses & HD_USES_CONSTANTS) TRY(hd_constants_attach(queue, launch->kernel, block));
    if (uses & HD_USES_MESSAGES) TRY(hd_messages_attach(queue, signature, block));
    return queue->device->backend->launch(queue->device, queue->stream, function, block);
}

static hd_status submit(const begun_launch *launch) {
    if (this_thread.depth >= MOST_NESTED_LAUNCHES)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "launches are nested more than %d deep in each other's arguments; compute the arguments first",
                       MOST_NESTED_LAUNCHES);
    if (launch->stub_calls == 0) return fail_not_a_kernel("hd_launch");
    if (launch->stub_calls > 1)
        return hd_fail(HD_ERROR_ARGUMENT, "a kernel was called directly inside an hd_launch; launch each kernel with "
                                          "an hd_launch of its own");

    hd_device *device = launch->queue->device;
    const hd_signature *signature;
    const hd_function *function;
    TRY(hd_module_prepare(launch->kernel, device, &signature, &function));
    uint64_t items;
    TRY(count_items(launch->shape.items_, signature->name, &items));
    if (!items) return HD_OK;

    hd_launch_block *block = &this_thread.block;
    for (int d = 0; d < 3; d++) block->size[d] = launch->shape.items_[d];
    hd_status status = run(launch, signature, function, block);
    if (status == HD_OK) return HD_OK;
    return hd_prefix_error(status, "cannot launch kernel '%s' on %s", signature->name, device->id);
}

hd_status hd_launch_end_(void) {
    const begun_launch *launch = launch_at(--this_thread.depth);
    if (!launch->queue) return hd_fail_no_queue("hd_launch");
    TRY(hd_queue_begin(launch->queue));
    return hd_queue_end(launch->queue, submit(launch));
}

bool hd_can_launch_(hd_queue *queue, void (*stub)(void)) {
    if (!queue) return hd_fail_no_queue("hd_can_launch") == HD_OK;
    const hd_kernel_record *kernel = hd_find_kernel(stub);
    if (!kernel) return fail_not_a_kernel("hd_can_launch") == HD_OK;
    const hd_signature *signature;
    const hd_function *function;
    return hd_device_check_fork(queue->device) == HD_OK &&
           hd_module_prepare(kernel, queue->device, &signature, &function) == HD_OK;
}

size_t hd_global_id(unsigned dimension) {
    (void)dimension;
    report_misuse("hd_global_id was called on the host; call it only from a function marked HD_KERNEL, or its helpers");
    return 0;
}

size_t hd_global_size(unsigned dimension) {
    (void)dimension;
    report_misuse(
        "hd_global_size was called on the host; call it only from a function marked HD_KERNEL, or its helpers");
    return 1;
}
