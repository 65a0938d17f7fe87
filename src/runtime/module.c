// Constructors register modules under the dynamic loader's lock, and drivers take that lock while they load images.
// So no lock of ours is held across a driver call: threads that race to load each do it, and the losers undo theirs.
#include "runtime/module.h"

#include "runtime/image_choice.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    hd_device *device;
    const hd_image *image;
    uint32_t native_index; // of the image, among the native ones
    void *program;
    hd_function *_Atomic functions[]; // by kernel
} loaded_image;

typedef struct hd_module {
    hd_container container;
    loaded_image *_Atomic loaded[HD_MAX_DEVICES];
} hd_module;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static hd_module_record *first_record, *last_record;
static atomic_bool is_exiting;

void hd_modules_lock(void) { pthread_mutex_lock(&list_lock); }
void hd_modules_unlock(void) { pthread_mutex_unlock(&list_lock); }
void hd_modules_begin_exit(void) { is_exiting = true; }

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

static void destroy_loaded(loaded_image *loaded, uint32_t kernel_count) {
    if (!loaded) return;
    if (loaded->program && !loaded->device->forked) loaded->device->backend->unload(loaded->device, loaded->program);
    for (uint32_t k = 0; k < kernel_count; k++) free(loaded->functions[k]);
    free(loaded);
}

static void destroy_module(hd_module *module) {
    if (!module) return;
    for (unsigned slot = 0; slot < HD_MAX_DEVICES; slot++)
        destroy_loaded(module->loaded[slot], module->container.kernel_count);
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
    if (atomic_compare_exchange_strong(&record->state, out, module))
        *out = module;
    else
        destroy_module(module);
    return HD_OK;
}

static hd_status load_program(const hd_container *container, loaded_image *loaded) {
    if (loaded->image->format == HD_FORMAT_NATIVE) {
        for (const hd_image *image = container->images; image != loaded->image; image++)
            loaded->native_index += image->format == HD_FORMAT_NATIVE;
        return HD_OK;
    }
    char *code;
    hd_read_result result = hd_image_unpack(loaded->image, &code);
    if (result != HD_READ_OK) return fail_unreadable(result);
    hd_status status = loaded->device->backend->load(loaded->device, code, &loaded->program);
    free(code);
    return status;
}

static hd_status load_best_image(const hd_container *container, const char *kernel, loaded_image *loaded) {
    loaded->image = hd_next_image(container, loaded->device, NULL);
    if (!loaded->image) return hd_explain_no_image(container, loaded->device, kernel);
    for (;;) {
        hd_status status = load_program(container, loaded);
        if (status == HD_OK) return HD_OK;
        hd_prefix_error(status, "cannot load kernel '%s' (%s %s) on %s", kernel, loaded->image->architecture->name,
                        hd_format_name(loaded->image->format), loaded->device->id);
        if (status != HD_ERROR_NO_IMAGE) return status;

        hd_message refusal;
        hd_save_error(&refusal);
        loaded->image = hd_next_image(container, loaded->device, loaded->image);
        if (!loaded->image) return hd_restore_error(status, &refusal);
    }
}

static hd_status load(hd_module *module, hd_device *device, const char *kernel, loaded_image **out) {
    *out = module->loaded[device->slot];
    if (*out) return HD_OK;

    uint32_t kernel_count = module->container.kernel_count;
    loaded_image *loaded = calloc(1, sizeof *loaded + kernel_count * sizeof *loaded->functions);
    if (!loaded) return hd_fail_no_memory();
    loaded->device = device;
    hd_message earlier;
    hd_save_error(&earlier);
    hd_status status = load_best_image(&module->container, kernel, loaded);
    if (status == HD_OK) hd_restore_error(HD_OK, &earlier);
    if (status == HD_OK && atomic_compare_exchange_strong(&module->loaded[device->slot], out, loaded))
        *out = loaded;
    else
        destroy_loaded(loaded, kernel_count);
    return status;
}

static hd_status find_entries(const hd_module_record *record, const loaded_image *loaded, size_t index,
                              hd_function *function) {
    function->traits = &loaded->image->kernels[index];
    size_t native_row = ((size_t)loaded->native_index * record->kernel_count + index) * HD_ENTRY_KINDS;
    for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) {
        const char *symbol = function->traits->entries[kind];
        if (loaded->image->format == HD_FORMAT_NATIVE)
            function->entries[kind].native = record->native_entries[native_row + kind];
        else if (*symbol)
            TRY(loaded->device->backend->find_entry(loaded->device, loaded->program, symbol,
                                                    &function->entries[kind].handle));
    }
    return HD_OK;
}

static hd_status resolve(const hd_module_record *record, loaded_image *loaded, size_t index, const hd_function **out) {
    hd_function *known = loaded->functions[index];
    if (!known) {
        hd_function *function = calloc(1, sizeof *function);
        if (!function) return hd_fail_no_memory();
        hd_status status = find_entries(record, loaded, index, function);
        if (status == HD_OK && atomic_compare_exchange_strong(&loaded->functions[index], &known, function))
            known = function;
        else
            free(function);
        TRY(status);
    }
    *out = known;
    return HD_OK;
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
    loaded_image *loaded;
    TRY(load(module, device, (*signature)->name, &loaded));
    status = resolve(record, loaded, index, function);
    return status == HD_OK ? HD_OK : hd_prefix_error(status, "cannot load kernel '%s'", (*signature)->name);
}

const char *hd_kernel_name(const hd_kernel_record *kernel) {
    hd_module *module = NULL;
    open_module(kernel->module, &module);
    return module ? module->container.kernels[kernel - kernel->module->kernels].name : "?";
}

hd_status hd_modules_fit(hd_device *device) {
    hd_status status = HD_OK;
    hd_modules_lock();
    for (hd_module_record *record = first_record; record && status == HD_OK; record = record->next) {
        hd_module *module = NULL;
        // A module that cannot be read runs nowhere, so it has no say. Its launches report it.
        open_module(record, &module);
        if (module && !hd_next_image(&module->container, device, NULL))
            status = hd_explain_no_image(&module->container, device, module->container.kernels[0].name);
    }
    hd_modules_unlock();
    return status;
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

void hd_module_register_(hd_module_record *record) {
    hd_modules_lock();
    record->next = NULL;
    record->previous = last_record;
    *(last_record ? &last_record->next : &first_record) = record;
    last_record = record;
    hd_modules_unlock();
}

void hd_module_unregister_(hd_module_record *record) {
    hd_modules_lock();
    *(record->previous ? &record->previous->next : &first_record) = record->next;
    *(record->next ? &record->next->previous : &last_record) = record->previous;
    hd_modules_unlock();
    if (!is_exiting && record->version <= HD_MODULE_VERSION) destroy_module(atomic_exchange(&record->state, NULL));
}
