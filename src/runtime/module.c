// Constructors register modules under the dynamic loader's lock, and drivers take that lock while they load images.
// So no lock of ours is held across a driver call: threads that race to load each do it, and the losers undo theirs.
#include "runtime/module.h"

#include "runtime/checked/checked.h"
#include "runtime/image_choice.h"
#include "runtime/trace/trace.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// What one device has of a module. A kernel takes the best image that holds it, so several may be loaded.
typedef struct {
    hd_device *device;
    void *_Atomic *programs;         // by image
    hd_function *_Atomic *functions; // by kernel
} residence;

typedef struct hd_module {
    hd_container container;
    uint64_t serial;
    residence *_Atomic residences[HD_MAX_DEVICES];
} hd_module;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static hd_module_record *first_record, *last_record;
static atomic_bool is_exiting;

void hd_modules_lock(void) { pthread_mutex_lock(&list_lock); }
void hd_modules_unlock(void) { pthread_mutex_unlock(&list_lock); }
void hd_modules_begin_exit(void) { is_exiting = true; }
bool hd_modules_are_kept(void) { return is_exiting; }

static hd_status fail_unreadable(hd_read_result result) {
    if (result == HD_READ_NO_MEMORY) return hd_fail_no_memory();
    return hd_fail(HD_ERROR_BAD_IMAGE,
                   "its image is damaged (the checksum is wrong); rebuild the file or copy it again");
}

static hd_status fail_newer(const char *what, uint32_t found, uint32_t known) {
    return hd_fail(HD_ERROR_BAD_IMAGE,
                   "it was built by a newer Heddle (%s version %u; this runtime reads up to %u); update the runtime, "
                   "or rebuild with its heddle-cc",
                   what, found, known);
}

static void destroy_residence(residence *on, const hd_container *container) {
    if (!on) return;
    for (uint32_t i = 0; on->programs && i < container->image_count; i++)
        if (on->programs[i] && !on->device->forked) on->device->backend->unload(on->device, on->programs[i]);
    for (uint32_t k = 0; on->functions && k < container->kernel_count; k++) free(on->functions[k]);
    free(on->programs);
    free(on->functions);
    free(on);
}

static void destroy_module(hd_module *module) {
    if (!module) return;
    for (unsigned slot = 0; slot < HD_MAX_DEVICES; slot++)
        destroy_residence(module->residences[slot], &module->container);
    hd_container_release(&module->container);
    free(module);
}

// On failure `*out` stays NULL.
static hd_status open_module(hd_module_record *record, hd_module **out) {
    if (record->version > HD_MODULE_VERSION) return fail_newer("module", record->version, HD_MODULE_VERSION);
    *out = record->state;
    if (*out) return HD_OK;

    hd_module *module = calloc(1, sizeof *module);
    if (!module) return hd_fail_no_memory();
    hd_read_result result = hd_container_read(record->container, record->container_bytes, &module->container);
    if (result == HD_READ_OK && module->container.kernel_count != record->kernel_count) result = HD_READ_DAMAGED;
    if (result != HD_READ_OK) {
        destroy_module(module);
        if (result != HD_READ_NEWER) return fail_unreadable(result);
        return fail_newer("container", hd_container_version(record->container), HD_CONTAINER_VERSION);
    }
    static _Atomic uint64_t opened;
    module->serial = ++opened;
    if (atomic_compare_exchange_strong(&record->state, out, module))
        *out = module;
    else
        destroy_module(module);
    return HD_OK;
}

// NULL if out of memory.
static residence *residence_on(hd_module *module, hd_device *device) {
    residence *known = module->residences[device->slot];
    if (known) return known;
    residence *made = malloc(sizeof *made);
    if (!made) return NULL;
    *made = (residence){device, calloc(module->container.image_count, sizeof *made->programs),
                        calloc(module->container.kernel_count, sizeof *made->functions)};
    if (made->programs && made->functions &&
        atomic_compare_exchange_strong(&module->residences[device->slot], &known, made))
        return made;
    destroy_residence(made, &module->container);
    return known;
}

static hd_status load_in_span(hd_device *device, const hd_image *image, const char *code, void **program) {
    if (!hd_is_tracing()) return device->backend->load(device, image, code, program);
    hd_message name = {""};
    hd_message_append(&name, "load %s %s", hd_target_spell(image->target).text, hd_format_name(image->format));
    hd_trace_begin_(
        &(hd_trace_event){HD_TRACE_LOAD, .name = name.text, .device = device->id, .bytes = hd_code_bytes(image)}, NULL);
    hd_status status = device->backend->load(device, image, code, program);
    hd_trace_end_(&HD_RESULT_OF_CALL(status), NULL);
    return status;
}

static hd_status load_program(hd_device *device, const hd_image *image, void *_Atomic *kept) {
    if (*kept) return HD_OK;
    char *code;
    hd_read_result result = hd_image_unpack(image, &code);
    if (result != HD_READ_OK) return fail_unreadable(result);
    void *program = NULL, *known = NULL;
    hd_status status = load_in_span(device, image, code, &program);
    free(code);
    if (status == HD_OK && !atomic_compare_exchange_strong(kept, &known, program))
        device->backend->unload(device, program);
    return status;
}

static void find_native_entries(const hd_module_record *record, const hd_image *image, size_t kernel,
                                hd_function *function) {
    size_t earlier = 0;
    for (const hd_image *each = record->state->container.images; each != image; each++)
        earlier += each->format == HD_FORMAT_NATIVE;
    for (int kind = 0; kind < HD_ENTRY_KINDS; kind++)
        function->entries[kind].native =
            record->native_entries[(earlier * record->kernel_count + kernel) * HD_ENTRY_KINDS + kind];
}

static hd_status take_from_image(const hd_module_record *record, residence *on, const hd_image *image, size_t kernel,
                                 hd_function *function) {
    const hd_container *container = &record->state->container;
    *function = (hd_function){&image->kernels[kernel], &container->kernels[kernel],
                              .block_bytes = hd_block_bytes(container->kernels[kernel].argument_bytes)};
    if (image->format == HD_FORMAT_NATIVE) {
        find_native_entries(record, image, kernel, function);
        return HD_OK;
    }
    void *_Atomic *program = &on->programs[image - container->images];
    TRY(load_program(on->device, image, program));
    for (int kind = 0; kind < HD_ENTRY_KINDS; kind++)
        if (*function->traits->entries[kind])
            TRY(on->device->backend->find_entry(on->device, *program, function->traits->entries[kind],
                                                &function->entries[kind].handle));
    return HD_OK;
}

static hd_status take_from_best_image(const hd_module_record *record, residence *on, size_t kernel,
                                      hd_function *function) {
    const hd_container *container = &record->state->container;
    const hd_image *image = hd_next_image(container, kernel, on->device, NULL);
    if (!image) return hd_explain_no_image(container, kernel, on->device);
    for (;;) {
        hd_status status = take_from_image(record, on, image, kernel, function);
        if (status == HD_OK) return HD_OK;
        hd_prefix_error(status, "cannot load kernel '%s' (%s %s) on %s", container->kernels[kernel].name,
                        hd_target_spell(image->target).text, hd_format_name(image->format), on->device->id);
        if (status != HD_ERROR_NO_IMAGE) return status;

        hd_message refusal;
        hd_save_error(&refusal);
        image = hd_next_image(container, kernel, on->device, image);
        if (!image) return hd_restore_error(status, &refusal);
    }
}

static hd_status resolve(const hd_module_record *record, residence *on, size_t kernel) {
    hd_function *function = malloc(sizeof *function), *known = NULL;
    if (!function) return hd_fail_no_memory();
    hd_message earlier;
    hd_save_error(&earlier);
    hd_status status = take_from_best_image(record, on, kernel, function);
    if (status != HD_OK || !atomic_compare_exchange_strong(&on->functions[kernel], &known, function)) free(function);
    return status == HD_OK ? hd_restore_error(HD_OK, &earlier) : status;
}

static const char *file_of(const hd_module_record *record) {
    Dl_info place;
    return dladdr(record, &place) && place.dli_fname ? place.dli_fname : "this program";
}

hd_status hd_module_prepare(const hd_kernel_record *kernel, hd_device *device, const hd_signature **signature,
                            const hd_function **function) {
    hd_module_record *record = kernel->module;
    hd_module *module = NULL;
    hd_status status = open_module(record, &module);
    if (!module) return hd_prefix_error(status, "cannot use a kernel of %s", file_of(record));

    size_t index = (size_t)(kernel - record->kernels);
    *signature = &module->container.kernels[index];
    residence *on = residence_on(module, device);
    if (!on) return hd_fail_no_memory();
    if (!on->functions[index]) TRY(resolve(record, on, index));
    *function = on->functions[index];
    return HD_OK;
}

hd_image_in_use hd_module_image(const hd_kernel_record *kernel, const hd_device *device) {
    const hd_module_record *record = kernel->module;
    const hd_module *module = record->state;
    size_t index = (size_t)(kernel - record->kernels);
    const hd_function *function = module->residences[device->slot]->functions[index];
    hd_image_in_use found = {module->serial, module->container.images, record->variables};
    for (; &found.image->kernels[index] != function->traits; found.image++)
        found.variables += found.image->variable_count;
    return found;
}

bool hd_module_is_loaded(uint64_t serial) {
    bool found = false;
    hd_modules_lock();
    for (const hd_module_record *record = first_record; record && !found; record = record->next)
        found = record->version <= HD_MODULE_VERSION && record->state && record->state->serial == serial;
    hd_modules_unlock();
    return found;
}

const hd_signature *hd_kernel_signature(const hd_kernel_record *kernel) {
    hd_module *module = NULL;
    open_module(kernel->module, &module);
    return module ? &module->container.kernels[kernel - kernel->module->kernels] : NULL;
}

const char *hd_kernel_name(const hd_kernel_record *kernel) {
    const hd_signature *signature = hd_kernel_signature(kernel);
    return signature ? signature->name : "?";
}

// NULL for a module that cannot be read. That runs nowhere, and so has no say in the choice; its launches report it.
static const hd_container *container_of(hd_module_record *record) {
    hd_module *module = NULL;
    open_module(record, &module);
    return module ? &module->container : NULL;
}

// Heddle's own libraries name their kernels so. Names are sorted.
static bool is_heddles_own(const hd_container *container) {
    return strncmp(container->kernels[0].name, "hd_", 3) == 0 &&
           strncmp(container->kernels[container->kernel_count - 1].name, "hd_", 3) == 0;
}

hd_status hd_modules_fit(hd_device *device) {
    hd_status status = HD_OK;
    bool has_users_kernels = false;
    hd_modules_lock();
    for (int own = 0; own <= 1 && !has_users_kernels; own++) {
        for (hd_module_record *record = first_record; record && status == HD_OK; record = record->next) {
            const hd_container *container = container_of(record);
            if (!container || is_heddles_own(container) != own) continue;
            has_users_kernels |= !own;
            status = hd_container_fits(container, device);
        }
    }
    hd_modules_unlock();
    return status;
}

bool hd_modules_have_code_for(hd_family_id family) {
    bool found = false;
    hd_modules_lock();
    for (hd_module_record *record = first_record; record && !found; record = record->next) {
        const hd_container *container = container_of(record);
        for (uint32_t i = 0; container && i < container->image_count; i++)
            found |=
                container->images[i].target.architecture && container->images[i].target.architecture->family == family;
    }
    hd_modules_unlock();
    return found;
}

const hd_kernel_record *hd_find_kernel(void (*stub)(void)) {
    const hd_kernel_record *found = NULL;
    hd_modules_lock();
    for (const hd_module_record *record = first_record; record && !found; record = record->next)
        for (uint32_t k = 0; record->version <= HD_MODULE_VERSION && k < record->kernel_count && !found; k++)
            if (record->kernels[k].stub == stub) found = &record->kernels[k];
    hd_modules_unlock();
    return found;
}

const hd_kernel_record *hd_find_kernel_among(bool (*is_wanted)(const hd_module_record *record, void *context),
                                             void *context, size_t number) {
    const hd_kernel_record *found = NULL;
    hd_modules_lock();
    for (const hd_module_record *record = first_record; record && !found; record = record->next) {
        if (record->version > HD_MODULE_VERSION || !is_wanted(record, context)) continue;
        if (number < record->kernel_count) found = &record->kernels[number];
        number -= record->kernel_count;
    }
    hd_modules_unlock();
    return found;
}

void hd_module_register_(hd_module_record *record) {
    hd_modules_lock();
    record->next = NULL;
    record->previous = last_record;
    *(last_record ? &last_record->next : &first_record) = record;
    last_record = record;
    hd_modules_unlock();
}

void hd_module_unregister_(hd_module_record *record) {
    if (!is_exiting) hd_held_work_finish();
    hd_modules_lock();
    *(record->previous ? &record->previous->next : &first_record) = record->next;
    *(record->next ? &record->next->previous : &last_record) = record->previous;
    hd_modules_unlock();
    if (!is_exiting && record->version <= HD_MODULE_VERSION) destroy_module(atomic_exchange(&record->state, NULL));
}
