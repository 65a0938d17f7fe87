#include "jobs.h"

// Signed integers wrap, and so add as unsigned ones do.
hd_status hd_find_sum_kernels(hd_queue *queue, hd_element_ type, const sum_kernels **kernels) {
    static const sum_kernels *const integers[] = {
        [1] = &hd_sums_u8, [2] = &hd_sums_u16, [4] = &hd_sums_u32, [8] = &hd_sums_u64};
    static const sum_kernels *const floats[] = {[2] = &hd_sums_f16, [4] = &hd_sums_f32, [8] = &hd_sums_f64};
    TRY(hd_check_element(queue, type));
    *kernels = (hd_kind_of(type) == HD_KIND_FLOATING ? floats : integers)[hd_element_bytes(type)];
    if (type != HD_BOOL_) return HD_OK;
    return hd_library_refuse_(queue, HD_ERROR_ARGUMENT, "a bool cannot hold a sum; use an integer type that can");
}
