#include "runtime/backends/twin/twin.h"

#include "runtime/backends/grid.h"
#include "runtime/backends/twin/calls.h"
#include "runtime/trace/trace.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hd_status hd_twin_check(const hd_vendor *vendor, int result, const char *call) {
    if (result == HD_TWIN_SUCCESS) return HD_OK;
    const hd_known_failure *failure = vendor->failures;
    while (failure->result && failure->result != result) failure++;
    const char *name = vendor->error_name(result), *text = vendor->error_text(result);
    return hd_fail(failure->status, "%s gave %s (%d: %s); %s", call, name ? name : "an error", result,
                   text ? text : "no description", failure->cure);
}

hd_status hd_twin_fail_missing(const hd_vendor *vendor, const char *function) {
    return hd_fail(HD_ERROR_UNSUPPORTED, "%s lacks %s; update it", vendor->driver, function);
}

hd_status hd_twin_get_attribute(const hd_device *device, int attribute, int *value) {
    return QUERY(vendor_of(device), get_attribute, value, attribute, gpu_of(device)->handle);
}

static hd_status describe_device(hd_vendor *vendor, int ordinal, hd_device *device) {
    hd_gpu *gpu = device->state = &vendor->gpus[ordinal];
    gpu->vendor = vendor;
    TRY(QUERY(vendor, get_device, &gpu->handle, ordinal));
    TRY(QUERY(vendor, get_name, device->name, sizeof device->name, gpu->handle));
    size_t memory_bytes;
    TRY(QUERY(vendor, get_memory, &memory_bytes, gpu->handle));
    int compute_units, group_size, local_memory, migrates;
    TRY(hd_twin_get_attribute(device, vendor->attributes.compute_units, &compute_units));
    TRY(hd_twin_get_attribute(device, vendor->attributes.group_size, &group_size));
    TRY(hd_twin_get_attribute(device, vendor->attributes.local_memory, &local_memory));
    TRY(hd_twin_get_attribute(device, vendor->attributes.concurrent_managed_access, &migrates));
    device->info = (hd_device_info){.is_gpu = true,
                                    .compute_units = (unsigned)compute_units,
                                    .memory_bytes = memory_bytes,
                                    .max_alloc_bytes = memory_bytes,
                                    .max_group_size = (size_t)group_size,
                                    .local_memory_bytes = (size_t)local_memory};
    snprintf(device->vendor, sizeof device->vendor, "%s", vendor->name);
    gpu->migrates = migrates && vendor->calls.allocate_managed;
    return vendor->describe_architecture(device);
}

hd_status hd_twin_discover(hd_vendor *vendor, void *library, const hd_symbol *own_symbols, size_t own_count,
                           void *own_calls, hd_device_list *list) {
    const char *missing =
        hd_bind_symbols(library, vendor->symbols, sizeof vendor->calls / sizeof(void *), &vendor->calls);
    if (!missing) missing = hd_bind_symbols(library, own_symbols, own_count, own_calls);
    if (missing) return hd_twin_fail_missing(vendor, missing);
    if (hd_trace_wants_details_()) vendor->trace_calls(&vendor->calls, own_calls);
    TRY(QUERY(vendor, init, 0));
    TRY(QUERY(vendor, get_version, &vendor->version));

    int found;
    TRY(QUERY(vendor, count_devices, &found));
    if (found <= 0) return hd_twin_check(vendor, HD_TWIN_NO_DEVICE, NAME_OF(vendor, count_devices));
    if (found > HD_MAX_DEVICES_PER_BACKEND)
        return hd_fail(HD_ERROR_UNSUPPORTED, "there are %d GPUs and the limit is %d; set %s", found,
                       HD_MAX_DEVICES_PER_BACKEND, vendor->hiding_variable);
    for (int ordinal = 0; ordinal < found; ordinal++) TRY(describe_device(vendor, ordinal, &list->devices[ordinal]));
    list->count = (unsigned)found;
    return HD_OK;
}

static void forget_program(hd_twin_program *program) {
    free(program->code);
    free(program);
}

hd_status hd_twin_load(hd_device *device, const hd_image *image, const char *code, void **program) {
    hd_twin_program *loaded = calloc(1, sizeof *loaded);
    if (!loaded) return hd_fail_no_memory();
    hd_status status = STEP(device, load(code, hd_code_bytes(image), loaded));
    if (status == HD_OK)
        *program = loaded;
    else
        forget_program(loaded);
    return status;
}

hd_status hd_twin_find_entry(hd_device *device, void *program, const char *symbol, void **handle) {
    return CALL(device, get_function, handle, ((hd_twin_program *)program)->module, symbol);
}

void hd_twin_unload(hd_device *device, void *program) {
    (void)RESULT_OF(device, wait_for_device());
    (void)RESULT_OF(device, unload_module(((hd_twin_program *)program)->module));
    forget_program(program);
}

// Where memory cannot migrate, pinned memory keeps the promise that both sides may touch it.
static hd_space real_space(const hd_device *device, hd_space space) {
    return space == HD_SHARED && !gpu_of(device)->migrates ? HD_HOST : space;
}

static hd_status add_free_memory(hd_status status, size_t free_bytes, size_t total_bytes) {
    return hd_extend_error(status, " (%zu MiB of the GPU's %zu MiB are free)", free_bytes >> 20, total_bytes >> 20);
}

// The driver would grant more than the GPU has, and then thrash.
static hd_status allocate_managed(hd_device *device, size_t bytes, void **memory) {
    size_t free_bytes = 0, total_bytes = 0;
    TRY(CALL(device, get_free_memory, &free_bytes, &total_bytes));
    if (bytes > free_bytes)
        return add_free_memory(hd_fail(HD_ERROR_MEMORY, "it would not fit on the GPU; ask for less, or use HD_HOST"),
                               free_bytes, total_bytes);
    return CALL(device, allocate_managed, memory, bytes, HD_TWIN_ATTACH_GLOBAL);
}

hd_status hd_twin_allocate(hd_device *device, hd_space space, size_t bytes, void **memory) {
    space = real_space(device, space);
    if (space == HD_SHARED) return allocate_managed(device, bytes, memory);
    if (space == HD_HOST)
        return CALL(device, allocate_host, memory, bytes, HD_TWIN_ALLOCATE_PORTABLE | HD_TWIN_ALLOCATE_MAPPED);

    hd_status status = CALL(device, allocate, memory, bytes);
    size_t free_bytes = 0, total_bytes = 0;
    if (status == HD_ERROR_MEMORY && RESULT_OF(device, get_free_memory(&free_bytes, &total_bytes)) == HD_TWIN_SUCCESS)
        add_free_memory(status, free_bytes, total_bytes);
    return status;
}

void hd_twin_release(hd_device *device, hd_space space, void *memory, size_t bytes) {
    (void)bytes;
    if (real_space(device, space) == HD_HOST)
        (void)RESULT_OF(device, release_host(memory));
    else
        (void)RESULT_OF(device, release(memory));
}

hd_status hd_twin_pin(hd_device *device, void *memory, size_t bytes) {
    REQUIRE(device, pin);
    REQUIRE(device, unpin);
    REQUIRE(device, get_device_address);
    TRY(CALL(device, pin, memory, bytes, HD_TWIN_REGISTER_PORTABLE | HD_TWIN_REGISTER_MAPPED));
    void *address = NULL;
    hd_status status = CALL(device, get_device_address, &address, memory, 0);
    if (status == HD_OK && address != memory)
        status = hd_fail(HD_ERROR_UNSUPPORTED, "this GPU cannot reach host memory at its own address; use hd_alloc");
    if (status != HD_OK) (void)RESULT_OF(device, unpin(memory));
    return status;
}

hd_status hd_twin_unpin(hd_device *device, void *memory) { return CALL(device, unpin, memory); }

// A refusal does no harm: the GPUs are not joined, or the program has done this, or the driver will copy through the
// host.
void hd_twin_connect(hd_device *device, hd_device *other) {
    uint32_t bit = 1U << other->ordinal;
    const hd_vendor *vendor = vendor_of(device);
    if (atomic_fetch_or(&gpu_of(device)->tried_peers, bit) & bit || vendor->enter(gpu_of(other))) return;
    leave(other, 0);
    if (!vendor->enter(gpu_of(device))) leave(device, vendor->enable_peer(gpu_of(other)));
}

hd_status hd_twin_run_as_current(hd_device *device, void (*action)(void *context), void *context) {
    TRY(enter(device));
    action(context);
    leave(device, 0);
    return HD_OK;
}

hd_status hd_twin_copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes) {
    return STEP(device, copy(to, from, bytes, stream));
}

hd_status hd_twin_limit_group(hd_device *device, const hd_function *function, unsigned *items) {
    REQUIRE(device, get_function_attribute);
    return CALL(device, get_function_attribute, (int *)items, HD_TWIN_MOST_THREADS,
                function->entries[HD_ENTRY_PLAIN].handle);
}

// Always as much as there is, so that launches from several threads cannot undo each other's request.
static hd_status allow_local_memory(hd_device *device, const hd_function *function, hd_entry_kind entry,
                                    unsigned at_launch) {
    unsigned fixed = function->traits->local_bytes - function->traits->spare_bytes;
    if (fixed + at_launch <= HD_MOST_FIXED_LOCAL_BYTES || !vendor_of(device)->allow_local_memory) return HD_OK;
    return STEP(device,
                allow_local_memory(function->entries[entry].handle, (unsigned)device->info.local_memory_bytes - fixed));
}

hd_status hd_twin_count_resident_groups(hd_device *device, const hd_function *function, unsigned items,
                                        unsigned *groups) {
    REQUIRE(device, count_resident_groups);
    TRY(allow_local_memory(device, function, HD_ENTRY_PLAIN, function->traits->spare_bytes));
    return CALL(device, count_resident_groups, (int *)groups, function->entries[HD_ENTRY_PLAIN].handle, (int)items,
                function->traits->spare_bytes);
}

// A grid also stays far below HIP's 2^32 threads in each dimension.
// Closes up the header's words toward the arguments. Gives where they then start.
static void *omit_words(hd_launch_block *block, uint32_t omitted) {
    unsigned char *header = (unsigned char *)block, *start = header + HD_HEADER_BYTES;
    for (size_t word = HD_HEADER_BYTES / HD_BLOCK_WORD; word--;)
        if (!(omitted >> word & 1)) memmove(start -= HD_BLOCK_WORD, header + word * HD_BLOCK_WORD, HD_BLOCK_WORD);
    return start;
}

hd_status hd_twin_for_each_grid(hd_device *device, const hd_function *function, hd_launch_block *block,
                                hd_twin_grid_action *action, void *context) {
    static const unsigned most_groups[3] = {INT32_MAX, 65535, 65535};
    hd_grid_plan plan;
    unsigned local_bytes = 0;
    if (hd_uses_groups(function)) {
        plan = hd_plan_group_grid(block, most_groups);
        local_bytes = function->traits->spare_bytes + block->local_bytes;
        if (block->group[0] == function->traits->wide_items && hd_group_items(block) == block->group[0])
            plan.entry = HD_ENTRY_WIDE;
        TRY(allow_local_memory(device, function, plan.entry, local_bytes));
    } else {
        plan = hd_plan_grid(device, function->traits, block->size, most_groups);
    }
    void *parameters[1];
    hd_twin_grid grid = {function->entries[plan.entry].handle, .group = {plan.group[0], plan.group[1], plan.group[2]},
                         .local_bytes = local_bytes, .parameters = parameters};
    block->origin[0] = block->origin[1] = block->origin[2] = 0;
    do {
        hd_grid_measure(&plan, block, grid.groups);
        unsigned char header[HD_HEADER_BYTES];
        memcpy(header, block, sizeof header);
        parameters[0] = omit_words(block, plan.entry == HD_ENTRY_PLAIN ? function->traits->omitted_words : 0);
        hd_status status = action(device, context, &grid);
        memcpy(block, header, sizeof header);
        TRY(status);
    } while (hd_grid_advance(&plan, block));
    return HD_OK;
}

static hd_status launch_grid(hd_device *device, void *stream, const hd_twin_grid *grid) {
    return CALL(device, launch, grid->function, grid->groups[0], grid->groups[1], grid->groups[2], grid->group[0],
                grid->group[1], grid->group[2], grid->local_bytes, stream, grid->parameters, NULL);
}

hd_status hd_twin_launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    return hd_twin_for_each_grid(device, function, block, launch_grid, stream);
}

// Such a stream follows the default stream's work, as a caller of cudaMemcpy or hipMemset expects.
hd_status hd_twin_stream_create(hd_device *device, void **stream) {
    return CALL(device, create_stream, stream, HD_TWIN_STREAM_DEFAULT);
}

hd_status hd_twin_stream_check_foreign(hd_device *device, void *stream) {
    bool is_here = false;
    TRY(STEP(device, owns_stream(gpu_of(device), stream, &is_here)));
    if (is_here) return HD_OK;
    return hd_fail(HD_ERROR_ARGUMENT,
                   "the stream belongs to another GPU, or to a context that is not the primary one; name its GPU in "
                   "the selector, such as \"%s:1\"",
                   device->info.backend);
}

hd_native hd_twin_stream_describe(hd_device *device, void *stream) {
    return (hd_native){stream, gpu_of(device)->context, (int)device->ordinal};
}

// A program's last destructors may run after the driver has shut down, with nothing left to wait for.
hd_status hd_twin_stream_wait(hd_device *device, void *stream) {
    int result = RESULT_OF(device, wait_for_stream(stream));
    if (result == HD_TWIN_DEINITIALIZED) return HD_OK;
    return hd_twin_check(vendor_of(device), result, NAME_OF(vendor_of(device), wait_for_stream));
}

hd_status hd_twin_stream_wait_event(hd_device *device, void *stream, void *event) {
    return CALL(device, hold_stream, stream, event, 0);
}

void hd_twin_stream_destroy(hd_device *device, void *stream) { (void)RESULT_OF(device, destroy_stream(stream)); }

hd_status hd_twin_event_record(hd_device *device, void *stream, bool timed, void **event) {
    if (!*event) TRY(CALL(device, create_event, event, timed ? HD_TWIN_EVENT_DEFAULT : HD_TWIN_EVENT_UNTIMED));
    return CALL(device, record_event, *event, stream);
}

bool hd_twin_event_is_pending(hd_device *device, void *event) {
    return RESULT_OF(device, query_event(event)) != HD_TWIN_SUCCESS;
}

hd_status hd_twin_event_wait(hd_device *device, void *event) { return CALL(device, wait_for_event, event); }

hd_status hd_twin_event_elapsed(hd_device *device, void *start, void *end, double *seconds) {
    REQUIRE(device, time_events);
    float milliseconds = 0;
    TRY(CALL(device, time_events, &milliseconds, start, end));
    *seconds = milliseconds * 1e-3;
    return HD_OK;
}

void hd_twin_event_destroy(hd_device *device, void *event) { (void)RESULT_OF(device, destroy_event(event)); }
