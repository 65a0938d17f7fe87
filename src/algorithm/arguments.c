#include "algorithm/arguments.h"

hd_status hd_check_element(hd_queue *queue, hd_element_ element) {
#define IS(type, known) element == (known) ||
    if (HD_FOR_ELEMENTS_(IS) false) return HD_OK;
    return hd_library_refuse_(queue, HD_ERROR_UNSUPPORTED,
                              "this library does not know the type number %#x; update it to the release of the header",
                              (unsigned)element);
}

hd_status hd_check_integer(hd_queue *queue, const char *name, hd_element_ element) {
    TRY(hd_check_element(queue, element));
    if (hd_kind_of(element) != HD_KIND_FLOATING) return HD_OK;
    return hd_library_refuse_(queue, HD_ERROR_ARGUMENT, "'%s' has a floating type; give it an integer type", name);
}

hd_status hd_check_array(hd_queue *queue, hd_items array) {
    if (!array.count || !array.item_bytes) return HD_OK;
    if (!array.start)
        return hd_library_refuse_(queue, HD_ERROR_ARGUMENT, "'%s' is NULL; check the result of its allocation",
                                  array.name);
    if (array.count > PTRDIFF_MAX / array.item_bytes)
        return hd_library_refuse_(queue, HD_ERROR_ARGUMENT,
                                  "no memory holds %zu items of '%s'; look for a negative count", array.count,
                                  array.name);
    if (array.alignment && (uintptr_t)array.start % array.alignment)
        return hd_library_refuse_(queue, HD_ERROR_ARGUMENT,
                                  "'%s' is %p, which its type does not allow; align it to %zu bytes", array.name,
                                  array.start, array.alignment);
    return hd_library_check_memory_(queue, array.name, array.start, array.count * array.item_bytes);
}

hd_status hd_check_apart(hd_queue *queue, hd_items a, hd_items b) {
    uintptr_t a_start = (uintptr_t)a.start, b_start = (uintptr_t)b.start;
    size_t a_bytes = a.count * a.item_bytes, b_bytes = b.count * b.item_bytes;
    if (!a_bytes || !b_bytes || a_start >= b_start + b_bytes || b_start >= a_start + a_bytes) return HD_OK;
    return hd_library_refuse_(queue, HD_ERROR_ARGUMENT, "'%s' and '%s' overlap; give each its own memory", a.name,
                              b.name);
}
