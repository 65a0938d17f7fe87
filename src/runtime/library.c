#include "runtime/library.h"

#include "runtime/module.h"
#include "runtime/queue.h"
#include "runtime/trace/trace.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>

size_t hd_library_cache_bytes_(const hd_queue *queue) { return queue->device->cache_bytes; }

static hd_status end_span(hd_status status) {
    if (hd_is_tracing()) hd_trace_end_(&HD_RESULT_OF_CALL(status), NULL);
    return status;
}

hd_status hd_library_begin_(hd_queue *queue, const char *call, const hd_argument *arguments) {
    if (hd_is_tracing()) hd_trace_begin_(&(hd_trace_event){HD_TRACE_CALL, .name = call}, arguments);
    hd_status status = queue ? hd_queue_begin(queue) : hd_fail_no_queue(call);
    if (!queue || status != HD_OK) return end_span(status);
    queue->library_call = call;
    return HD_OK;
}

hd_status hd_library_end_(hd_queue *queue) {
    queue->library_call = NULL;
    return end_span(hd_queue_end(queue, hd_queue_status(queue)));
}

static hd_status record(hd_queue *queue, hd_status status) {
    if (status == HD_OK) return HD_OK;
    return hd_queue_record(queue, hd_prefix_error(status, "%s on %s failed", queue->library_call, queue->device->id));
}

hd_status hd_library_scratch_(hd_queue *queue, size_t bytes, void **memory) {
    bool is_new;
    return record(queue, hd_scratch_reserve(queue, HD_SCRATCH_ALGORITHM, bytes, memory, &is_new));
}

static bool is_in_reach(const hd_block *place, const hd_device *device) {
    if (place->space == HD_DEVICE && place->device != device && hd_has_streams(place->device)) return false;
    return !hd_has_streams(device) || hd_is_known_to(place, device);
}

bool hd_library_reaches_(const hd_queue *queue, const void *memory) {
    hd_block place = hd_locate(memory);
    return is_in_reach(&place, queue->device);
}

bool hd_library_is_recording_(const hd_queue *queue) { return queue->recording; }

hd_status hd_library_wait_(hd_queue *queue) { return hd_queue_drain(queue); }

static hd_status check_memory(const hd_device *device, const char *name, const char *memory, size_t bytes) {
    hd_block place = hd_locate(memory);
    if (place.address && place.state == HD_BLOCK_FREED)
        return hd_fail(HD_ERROR_ARGUMENT, "'%s' was freed; call hd_free after this", name);
    if (!is_in_reach(&place, device))
        return hd_fail(HD_ERROR_ARGUMENT,
                       "'%s' is memory of %s, which this device cannot reach; take it from hd_alloc on this queue%s",
                       name, place.device ? place.device->id : "the host",
                       place.device ? "" : ", or lend it with hd_register");
    if (place.address && (size_t)(memory - place.address) + bytes > place.bytes)
        return hd_fail(
            HD_ERROR_ARGUMENT,
            "'%s' needs %zu bytes from byte %td of a block of %zu; count items and not bytes, or allocate more", name,
            bytes, memory - place.address, place.bytes);
    return HD_OK;
}

hd_status hd_library_check_memory_(hd_queue *queue, const char *name, const void *memory, size_t bytes) {
    return record(queue, check_memory(queue->device, name, memory, bytes));
}

hd_status hd_library_refuse_(hd_queue *queue, hd_status status, const char *format, ...) {
    hd_message reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    return record(queue, hd_restore_error(status, &reason));
}

hd_status hd_library_fail_(hd_status status, const char *format, ...) {
    hd_message reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    return hd_restore_error(status, &reason);
}

hd_status hd_library_keep_error_(hd_queue *queue, hd_status status) { return hd_queue_record(queue, status); }

hd_status hd_library_run_as_current_(hd_queue *queue, void (*action)(void *context), void *context) {
    hd_device *device = queue->device;
    if (device->backend->run_as_current) return device->backend->run_as_current(device, action, context);
    action(context);
    return HD_OK;
}

// Measured beforehand, since dladdr would take the loader's lock inside that of the modules.
typedef struct {
    const struct link_map *library;
    uintptr_t start, end;
} mapping;

static int measure_mapping(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    mapping *of = context;
    if (object->dlpi_addr != of->library->l_addr) return 0;
    of->start = object->dlpi_addr;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD) of->end = of->start + segment->p_vaddr + segment->p_memsz;
    return 1;
}

static bool is_in_mapping(const hd_module_record *record, void *context) {
    const mapping *of = context;
    return (uintptr_t)record >= of->start && (uintptr_t)record < of->end;
}

const hd_kernel_record *hd_library_kernel_(void *library, size_t number, const hd_signature **signature) {
    mapping of = {0};
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&of.library) == 0) dl_iterate_phdr(measure_mapping, &of);
    const hd_kernel_record *kernel = hd_find_kernel_among(is_in_mapping, &of, number);
    *signature = kernel ? hd_kernel_signature(kernel) : NULL;
    return kernel;
}
