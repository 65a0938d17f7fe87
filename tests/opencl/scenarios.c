// What only OpenCL has, for back_end.sh: opencl_scenarios NAME
#include "runtime/backends/opencl/driver.h"

#include <dlfcn.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: expected %s\n", __LINE__, #condition), exit(3)))

HD_KERNEL static void halve_float(float *value) { *value *= 0.5F; }
HD_KERNEL static void halve_double(double *value) { *value *= 0.5; }

HD_KERNEL static void report_pass(int *value) {
#ifdef HD_ARCH_INTEL_GPU
    *value = 2;
#else
    *value = 1;
#endif
}

static hd_queue *queue;
static hd_opencl_driver cl;
static cl_platform_id platform;
static cl_device_id device;

static void types(void) {
    hd_check(hd_queue_create(&queue, NULL));
    struct {
        float narrow;
        double wide;
        int pass;
    } *values = hd_alloc(queue, HD_SHARED, sizeof *values);
    values->narrow = 3, values->wide = 5;
    hd_launch(queue, hd_range(1), halve_float, &values->narrow);
    hd_launch(queue, hd_range(1), report_pass, &values->pass);
    hd_check(hd_wait(queue));
    printf("%s, pass %d: float %g\n", hd_queue_device_id(queue), values->pass, values->narrow);
    fflush(stdout);
    EXPECT(hd_can_launch(queue, halve_double) == hd_queue_device(queue)->has_double);
    hd_launch(queue, hd_range(1), halve_double, &values->wide);
    hd_check(hd_wait(queue));
    printf("double %g\n", values->wide);
    hd_free(queue, values);
}

// The kernel is new to the driver, which is still compiling it when the process ends.
static void leave_while_compiling(void) {
    hd_check(hd_queue_create(&queue, NULL));
    hd_launch(queue, hd_range(1), report_pass, hd_alloc(queue, HD_DEVICE, sizeof(int)));
    usleep((useconds_t)strtol(getenv("DELAY_MS") ?: "0", NULL, 10) * 1000);
    exit(0);
}

static cl_context make_own_context(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    EXPECT(library);
#define LOAD(name) *(void **)&cl.name = dlsym(library, #name);
    HD_OPENCL_FUNCTIONS(LOAD)
    EXPECT(cl.clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    EXPECT(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    return cl.clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}

static cl_command_queue make_stream(cl_context context, cl_queue_properties properties) {
    return cl.clCreateCommandQueueWithProperties(context, device,
                                                 (cl_queue_properties[]){CL_QUEUE_PROPERTIES, properties, 0}, NULL);
}

static void own_context_and_memory(void) {
    cl_context context = make_own_context();
    cl_command_queue stream = make_stream(context, 0);
    hd_usm_driver usm;
#define LOAD_USM(name) *(void **)&usm.name = cl.clGetExtensionFunctionAddressForPlatform(platform, #name);
    HD_USM_FUNCTIONS(LOAD_USM)
    float *value = usm.clDeviceMemAllocINTEL(context, device, NULL, 2 * sizeof *value, 0, NULL), result = 8;
    hd_check(hd_queue_from_native(&queue, "opencl", stream));
    hd_native native;
    hd_check(hd_queue_native(queue, &native));
    EXPECT(native.stream == stream && native.context == context && native.device == 0);
    EXPECT(hd_pointer_space(queue, value + 1) == HD_DEVICE && hd_pointer_space(queue, &result) == HD_PLAIN);

    hd_event *event;
    hd_copy(queue, value, &result, sizeof result);
    hd_launch(queue, hd_range(1), halve_float, value);
    hd_check(hd_event_record(queue, &event));
    EXPECT(usm.clEnqueueMemcpyINTEL(stream, CL_TRUE, &result, value, sizeof result, 1,
                                    &(cl_event){hd_event_native(event)}, NULL) == CL_SUCCESS);
    printf("result %g\n", result);
    double seconds;
    EXPECT(hd_event_elapsed(event, event, &seconds) == HD_ERROR_UNSUPPORTED);
    puts(hd_last_error());
    hd_event_destroy(event);
    usm.clMemFreeINTEL(context, value);
    cl.clReleaseCommandQueue(stream);
    cl.clReleaseContext(context);
}

static void try_wrapping(cl_command_queue stream) {
    hd_queue *wrapper;
    puts(hd_queue_from_native(&wrapper, "opencl", stream) == HD_OK && hd_wait(wrapper) == HD_OK ? "wrapped"
                                                                                                : hd_last_error());
    hd_queue_destroy(wrapper);
    if (stream) cl.clReleaseCommandQueue(stream);
}

static void wrap_streams(void) {
    hd_native native;
    hd_check(hd_queue_create(&queue, "opencl"));
    hd_check(hd_queue_native(queue, &native));
    cl_context other = make_own_context();
    try_wrapping(NULL);
    try_wrapping(make_stream(native.context, 0));
    try_wrapping(make_stream(native.context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    try_wrapping(make_stream(other, 0));
    cl.clReleaseContext(other);
}

static void copy_between_devices(void) {
    enum { BYTES = (8 << 20) + 5 };
    static char before[BYTES], after[BYTES];
    for (size_t i = 0; i < BYTES; i++) before[i] = (char)(i % 251);
    hd_queue *second;
    hd_check(hd_queue_create(&queue, "opencl:0"));
    hd_check(hd_queue_create(&second, "opencl:1"));
    char *here = hd_alloc(queue, HD_DEVICE, BYTES), *there = hd_alloc(second, HD_DEVICE, BYTES);
    hd_event *copied;
    hd_copy(queue, here, before, BYTES);
    hd_copy(queue, there, here, BYTES);
    hd_check(hd_event_record(queue, &copied));
    hd_queue_wait_event(second, copied);
    hd_copy(second, after, there, BYTES);
    hd_check(hd_wait(second));
    puts(memcmp(before, after, BYTES) == 0 && hd_pointer_space(queue, there) == HD_PLAIN ? "same" : "different");
    hd_event_destroy(copied);
    hd_free(queue, here);
    hd_free(second, there);
    hd_queue_destroy(second);
}

#define SCENARIO(name) {#name, name}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(types), SCENARIO(leave_while_compiling), SCENARIO(own_context_and_memory),
                     SCENARIO(wrap_streams), SCENARIO(copy_between_devices)};
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        hd_queue_destroy(queue);
        return 0;
    }
    return 3;
}
