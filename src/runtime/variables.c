#include "runtime/variables.h"

#include "runtime/module.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct device_value {
    struct device_value *next;
    const hd_device *device;
    uint64_t change;
    char bytes[];
} device_value;

typedef struct {
    const char *address;
    size_t bytes;
    size_t other_bytes; // not 0 if two files disagree on its size
    unsigned holders;   // the objects that list it
    char *initial;      // NULL for zeros
    device_value *values;
    char name[];
} variable;

static void *tree;
static _Atomic uint64_t changes;

uint64_t hd_variable_changes(void) { return changes; }

// The key is a single address, and matches the variable that holds it.
static int by_address(const void *key, const void *node) {
    uintptr_t address = (uintptr_t)((const variable *)key)->address;
    const variable *other = node;
    if (address < (uintptr_t)other->address) return -1;
    return address - (uintptr_t)other->address >= other->bytes;
}

static int by_start(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const variable *)a)->address, second = (uintptr_t)((const variable *)b)->address;
    return (first > second) - (first < second);
}

static variable *find(const void *address, int (*compare)(const void *, const void *)) {
    variable **found = tfind(&(variable){.address = address}, &tree, compare);
    return found ? *found : NULL;
}

static bool is_all_zeros(const char *bytes, size_t count) { return !*bytes && !memcmp(bytes, bytes + 1, count - 1); }

// The first value is taken now, before the program can write to the host's copy. Without memory for it the variable
// stays unknown, which each use reports.
static void add(const hd_variable_record *record) {
    size_t name_bytes = strlen(record->name) + 1;
    variable *added = malloc(sizeof *added + name_bytes);
    if (!added) return;
    *added = (variable){record->address, record->bytes, .holders = 1};
    memcpy(added->name, record->name, name_bytes);
    bool has_value = !is_all_zeros(added->address, added->bytes);
    if (has_value) added->initial = malloc(added->bytes);
    if (added->initial) memcpy(added->initial, added->address, added->bytes);
    if ((added->initial || !has_value) && tsearch(added, &tree, by_start)) return;
    free(added->initial);
    free(added);
}

static void hold(const hd_variable_record *record) {
    variable *known = find(record->address, by_start);
    if (!known) {
        add(record);
        return;
    }
    known->holders++;
    if (record->bytes != known->bytes) known->other_bytes = record->bytes;
}

static void let_go(const hd_variable_record *record) {
    variable *known = find(record->address, by_start);
    if (!known || --known->holders) return;
    tdelete(known, &tree, by_start);
    for (device_value *each = known->values, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(known->initial);
    free(known);
}

// A newer object's kernels are refused when they are launched.
static void for_each(const hd_variable_list *list, void (*action)(const hd_variable_record *)) {
    if (list->version > HD_MODULE_VERSION) return;
    hd_modules_lock();
    for (const hd_variable_record *each = list->variables; each->bytes; each++) action(each);
    hd_modules_unlock();
}

void hd_variables_register_(const hd_variable_list *list) { for_each(list, hold); }

void hd_variables_unregister_(const hd_variable_list *list) {
    if (!hd_modules_are_kept()) for_each(list, let_go);
}

static device_value *value_on(const variable *of, const hd_device *device) {
    device_value *value = of->values;
    while (value && value->device != device) value = value->next;
    return value;
}

static hd_status fail_unknown(const void *address) {
    return hd_fail(HD_ERROR_ARGUMENT,
                   "%p is not in an HD_CONSTANT variable; pass the address of a global that is marked so, and that a "
                   "file compiled by heddle-cc defines or uses",
                   address);
}

static hd_status fail_disputed(const variable *which, size_t other_bytes) {
    return hd_fail(HD_ERROR_ARGUMENT,
                   "HD_CONSTANT '%s' has %zu bytes in one file and %zu in another; declare it in one header",
                   which->name, which->bytes, other_bytes);
}

static hd_status check_part(const variable *known, const void *address, size_t bytes) {
    if (!known) return fail_unknown(address);
    if (known->other_bytes) return fail_disputed(known, known->other_bytes);
    size_t offset = (size_t)((const char *)address - known->address);
    if (bytes > known->bytes - offset)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "%zu bytes from byte %zu do not fit in '%s', which has %zu; give the pointer its own type",
                       bytes, offset, known->name, known->bytes);
    return HD_OK;
}

hd_status hd_variable_check(const void *address, size_t bytes) {
    return check_part(find(address, by_address), address, bytes);
}

hd_status hd_variable_set(const hd_device *device, const void *address, const void *value, size_t bytes) {
    variable *known = find(address, by_address);
    hd_status status = check_part(known, address, bytes);
    if (!known || status != HD_OK) return status;

    device_value *kept = value_on(known, device);
    if (!kept) {
        kept = calloc(1, sizeof *kept + known->bytes);
        if (!kept) return hd_fail_no_memory();
        if (known->initial) memcpy(kept->bytes, known->initial, known->bytes);
        kept->device = device;
        kept->next = known->values;
        known->values = kept;
    }
    memcpy(kept->bytes + ((const char *)address - known->address), value, bytes);
    kept->change = ++changes;
    return HD_OK;
}

hd_status hd_variable_get(const hd_device *device, const void *address, size_t bytes, hd_variable_value *out) {
    const variable *known = find(address, by_start);
    if (!known) return hd_fail_no_memory(); // the kernel's own object listed it
    if (known->other_bytes || bytes != known->bytes)
        return fail_disputed(known, known->other_bytes ? known->other_bytes : bytes);
    const device_value *kept = value_on(known, device);
    *out = kept ? (hd_variable_value){kept->bytes, kept->change} : (hd_variable_value){known->initial, 0};
    return HD_OK;
}
