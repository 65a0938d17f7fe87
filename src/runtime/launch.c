// hd_launch expands to begin, a call of the kernel's stub, and end. The stub says which kernel it is and stores its
// arguments. An argument's expression may launch too, so each thread keeps a stack of the launches it has begun.
#include "runtime/checked/checked.h"
#include "runtime/devices.h"
#include "runtime/library.h"
#include "runtime/misuse.h"
#include "runtime/module.h"
#include "runtime/reduction.h"
#include "runtime/shape.h"
#include "runtime/trace/launches.h"
#include "runtime/trace/trace.h"

#include <heddle/launch.h>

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

void hd_launch_begin_(hd_queue *queue, hd_shape shape) {
    *launch_at(this_thread.depth++) = (begun_launch){queue, shape, NULL, 0};
}

void *hd_kernel_arguments_(const hd_kernel_record *kernel) {
    if (this_thread.depth) {
        begun_launch *launch = launch_at(this_thread.depth - 1);
        launch->kernel = kernel;
        launch->stub_calls++;
    } else {
        hd_report_misuse(
            "kernel '%s' was called directly, and did not run; use hd_launch(queue, range, kernel, arguments...)",
            hd_kernel_name(kernel));
    }
    return this_thread.block.arguments;
}

static hd_status fail_not_a_kernel(const char *call) {
    return hd_fail(HD_ERROR_ARGUMENT,
                   "the function given to %s is not a kernel; mark it HD_KERNEL, and compile its file with heddle-cc",
                   call);
}

static hd_status run(const begun_launch *launch, const hd_signature *signature, const hd_function *function,
                     hd_launch_block *block) {
    hd_queue *queue = launch->queue;
    TRY(hd_apply_shape(&launch->shape, queue->device, function, block));
    if (function->traits->record_bytes) return hd_launch_reduction(queue, launch->kernel, signature, function, block);
    if (!hd_item_count(block)) return HD_OK;
    return hd_queue_launch(queue, launch->kernel, function, block);
}

static hd_status submit(const begun_launch *launch, bool is_checked) {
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
    hd_launch_block *block = &this_thread.block;
    hd_status status = is_checked ? hd_check_arguments(device, signature, block->arguments) : HD_OK;
    if (status == HD_OK) status = run(launch, signature, function, block);
    if (status == HD_OK) return HD_OK;
    if (status == HD_ERROR_KERNEL && !hd_has_streams(device))
        return hd_prefix_error(status, "kernel '%s' failed on %s", signature->name, device->id);
    return hd_prefix_error(status, "cannot launch kernel '%s' on %s", signature->name, device->id);
}

// Neither is inlined, so that without a trace a launch pays only for the test between them.
__attribute__((noinline)) static hd_status end_launch(bool is_checked) {
    const begun_launch *launch = launch_at(--this_thread.depth);
    if (!launch->queue) return hd_fail_no_queue("hd_launch");
    TRY(hd_queue_begin(launch->queue));
    return hd_queue_end(launch->queue, submit(launch, is_checked));
}

__attribute__((noinline)) static hd_status end_in_trace(bool is_checked) {
    const begun_launch *launch = launch_at(this_thread.depth - 1);
    const hd_signature *signature = launch->stub_calls == 1 ? hd_kernel_signature(launch->kernel) : NULL;
    hd_trace_begin_launch(launch->queue, &launch->shape, signature, this_thread.block.arguments);
    hd_status status = end_launch(is_checked);
    hd_trace_end_(&HD_RESULT_OF_CALL(status), NULL);
    return status;
}

hd_status hd_launch_end_(void) { return hd_is_tracing() ? end_in_trace(false) : end_launch(false); }
hd_status hd_launch_end_checked_(void) { return hd_is_tracing() ? end_in_trace(true) : end_launch(true); }

static hd_status look_up(hd_queue *queue, void (*stub)(void), const char *call, const hd_function **function) {
    if (!queue) return hd_fail_no_queue(call);
    const hd_kernel_record *kernel = hd_find_kernel(stub);
    if (!kernel) return fail_not_a_kernel(call);
    TRY(hd_device_check_fork(queue->device));
    const hd_signature *signature;
    return hd_module_prepare(kernel, queue->device, &signature, function);
}

bool hd_can_launch_(hd_queue *queue, void (*stub)(void)) {
    const hd_function *function;
    return look_up(queue, stub, "hd_can_launch", &function) == HD_OK;
}

hd_status hd_kernel_query_(hd_queue *queue, void (*stub)(void), hd_query query, size_t *answer) {
    if (!answer) return hd_fail(HD_ERROR_ARGUMENT, "hd_kernel_query needs the address of a size_t, not NULL");
    const hd_function *function = NULL;
    TRY(look_up(queue, stub, "hd_kernel_query", &function));
    return hd_answer_query(queue->device, function, query, answer);
}
