// Work on a caller's own memory and stream. The test plays that caller through the vendor's driver.
#include "fixture.h"
#include "kernels.h"

#include "runtime/backends/cuda/driver.h"
#include "runtime/backends/hip/driver.h"

#include <dlfcn.h>

// The check of a launch's pointers must take the vendor's.
#undef HD_LAUNCH_END_
#define HD_LAUNCH_END_ hd_launch_end_checked_

static hd_cuda_driver cuda;
static hd_hip_driver hip;
static hd_twin_driver twin;

// Makes Heddle's context current, as the CUDA runtime would have.
static void enter_cuda(hd_native native) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
#define LOAD_CUDA(name, suffix, is_required, parameters) *(void **)&cuda.name = dlsym(library, #name suffix);
#define LOAD_CUDAS_TWIN(slot, name, suffix, other, is_required, parameters) \
    *(void **)&twin.slot = dlsym(library, #name suffix);
    HD_CUDA_FUNCTIONS(LOAD_CUDA)
    HD_TWIN_FUNCTIONS(LOAD_CUDAS_TWIN)
    int device;
    void *primary, *current = NULL;
    assert_int_equal(twin.get_device(&device, native.device), 0);
    assert_int_equal(cuda.cuDevicePrimaryCtxRetain(&primary, device), 0);
    assert_ptr_equal(native.context, primary);
    assert_int_not_equal(cuda.cuCtxPopCurrent(&current), 0); // Heddle left none current
    assert_int_equal(cuda.cuCtxPushCurrent(primary), 0);
}

static void enter_hip(hd_native native) {
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !library; i++) library = dlopen(names[i], RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
#define LOAD_HIP(name, is_required, result, parameters) *(void **)&hip.name = dlsym(library, #name);
#define LOAD_HIPS_TWIN(slot, other, suffix, name, is_required, parameters) *(void **)&twin.slot = dlsym(library, #name);
    HD_HIP_FUNCTIONS(LOAD_HIP)
    HD_TWIN_FUNCTIONS(LOAD_HIPS_TWIN)
    int current = -1;
    assert_int_equal(hip.hipGetLastError(), 0); // Heddle left no failure, and the first GPU current
    assert_int_equal(hip.hipGetDevice(&current), 0);
    assert_int_equal(current, 0);
    assert_int_equal(hip.hipSetDevice(native.device), 0);
}

static hd_native enter_driver(void) {
    if (!is_on("cuda") && !is_on("hip")) skip();
    hd_native native;
    assert_ok(hd_queue_native(queue, &native));
    (is_on("cuda") ? enter_cuda : enter_hip)(native);
    return native;
}

static void leave_driver(hd_native native) {
    if (is_on("cuda")) {
        void *context;
        assert_int_equal(cuda.cuCtxPopCurrent(&context), 0);
        assert_ptr_equal(context, native.context);
        return;
    }
    int device = -1;
    assert_int_equal(hip.hipGetLastError(), 0);
    assert_int_equal(hip.hipGetDevice(&device), 0);
    assert_int_equal(device, native.device);
    assert_int_equal(hip.hipSetDevice(0), 0);
}

static int copy_by_driver(void *to, const void *from, size_t bytes, void *stream) {
    return is_on("cuda") ? cuda.cuMemcpyAsync(to, from, bytes, stream)
                         : hip.hipMemcpyAsync(to, from, bytes, HD_HIP_COPY_BY_ADDRESS, stream);
}

TEST(the_vendors_memory_works_in_launches_and_copies) {
    hd_native native = enter_driver();
    void *memory[3];
    assert_int_equal(twin.allocate(&memory[HD_DEVICE], 4000), 0);
    assert_int_equal(twin.allocate_host(&memory[HD_HOST], 4000, 0), 0);
    assert_int_equal(twin.allocate_managed(&memory[HD_SHARED], 4000, HD_TWIN_ATTACH_GLOBAL), 0);
    for (hd_space space = HD_DEVICE; space < HD_PLAIN; space++) {
        uint32_t *values = memory[space], last = 41;
        assert_int_equal(hd_pointer_space(queue, values + 999), space);
        hd_copy(queue, values + 999, &last, 4);
        hd_launch(queue, hd_range(1000), increment, values);
        hd_copy(queue, &last, values + 999, 4);
        assert_ok(hd_wait(queue));
        assert_int_equal(last, 42);
        hd_free(queue, values);
        assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "did not come from hd_alloc");
        assert_int_equal(space == HD_HOST ? twin.release_host(values) : twin.release(values), 0);
    }
    leave_driver(native);
}

TEST(a_queue_works_on_the_callers_stream) {
    hd_native native = enter_driver();
    uint32_t *device = allocate_zeros(HD_DEVICE, 4), *result = allocate_zeros(HD_HOST, 4);
    void *streams[] = {NULL, NULL, native.stream}; // a new one, the default one, and one of Heddle's
    assert_int_equal(twin.create_stream(&streams[0], 1), 0);
    for (uint32_t i = 0; i < COUNT_OF(streams); i++) {
        hd_queue *wrapper;
        assert_ok(hd_queue_from_native(&wrapper, hd_queue_device_id(queue), streams[i]));
        hd_launch(wrapper, hd_range(1), fill_slowly, device, 7 + i);
        assert_int_equal(copy_by_driver(result, device, 4, streams[i]), 0);
        assert_int_equal(twin.wait_for_stream(streams[i]), 0);
        assert_int_equal(*result, 7 + i);
        hd_queue_destroy(wrapper);
    }
    assert_int_equal(twin.destroy_stream(streams[0]), 0);
    leave_driver(native);
}

TEST(a_free_follows_the_callers_work_on_the_stream) {
    hd_native native = enter_driver();
    hd_queue *other;
    assert_ok(hd_queue_from_native(&other, hd_queue_device_id(queue), native.stream));
    uint32_t *old = hd_alloc(queue, HD_HOST, 4);
    assert_ok(hd_wait(queue));
    hd_launch(other, hd_range(1), fill_slowly, old, 1); // work that `queue` knows nothing of
    hd_free(queue, old);
    uint32_t *fresh = hd_alloc(queue, HD_HOST, 4);
    *fresh = 2;
    hd_event *event;
    assert_ok(hd_event_record(queue, &event));
    assert_int_equal(twin.wait_for_event(hd_event_native(event)), 0);
    assert_int_equal(*fresh, 2);
    hd_event_destroy(event);
    hd_free(queue, fresh);
    hd_queue_destroy(other);
    leave_driver(native);
}

// A HIP program checks its own launches with hipGetLastError, and must not find Heddle's failures there.
TEST(a_failure_does_not_linger_in_the_driver) {
    hd_native native = enter_driver();
    assert_null(hd_alloc(queue, HD_DEVICE, (size_t)1 << 50));
    leave_driver(native);
}

TEST(the_cpu_has_no_native_handles) {
    hd_queue *cpu;
    hd_native native;
    assert_fails(hd_queue_from_native(&cpu, "cpu", NULL), HD_ERROR_UNSUPPORTED, "no native streams");
    assert_null(cpu);
    assert_ok(hd_queue_create(&cpu, "cpu"));
    assert_fails(hd_queue_native(cpu, &native), HD_ERROR_UNSUPPORTED, "select a GPU");
    hd_queue_destroy(cpu);
}
