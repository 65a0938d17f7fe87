#include "numbers.h"

#include <math.h>

const hd_element_ sum_types[] = {HD_U8_,  HD_U16_, HD_U32_, HD_U64_, HD_I8_, HD_I16_,
                                 HD_I32_, HD_I64_, HD_F16_, HD_F32_, HD_F64_};

uint64_t whole_number_at(hd_element_ type, const void *items, size_t i) {
    if (type == HD_F16_) return (uint64_t)(int64_t)(float)((const hd_half_ *)items)[i];
    if (type == HD_F32_) return (uint64_t)(int64_t)((const float *)items)[i];
    if (type == HD_F64_) return (uint64_t)(int64_t)((const double *)items)[i];
    uint64_t number = 0;
    memcpy(&number, (const char *)items + i * bytes_of(type), bytes_of(type));
    return number;
}

void set_whole_number(hd_element_ type, void *items, size_t i, uint64_t number) {
    if (type == HD_F16_)
        ((hd_half_ *)items)[i] = (hd_half_)(float)(int64_t)number;
    else if (type == HD_F32_)
        ((float *)items)[i] = (float)(int64_t)number;
    else if (type == HD_F64_)
        ((double *)items)[i] = (double)(int64_t)number;
    else
        memcpy((char *)items + i * bytes_of(type), &number, bytes_of(type));
}

void *random_summands(hd_element_ type, size_t count) {
    void *items = random_bytes(count * bytes_of(type));
    for (size_t i = 0; is_floating(type) && i < count; i++) set_whole_number(type, items, i, random_below(31) - 15);
    return items;
}

size_t random_count(size_t most) {
    size_t step = PICK(1, 16, 256, 4096, 8192, 16384),
           count = random_below((most >> PICK(0, 0, 3, 8)) / step + 1) * step;
    return count ? count - 1 + random_below(3) : random_below(40);
}

size_t random_offset(size_t item_bytes) { return random_below(2) ? 0 : random_below(16) * item_bytes; }

float *random_floats(size_t count) {
    float *items = malloc(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = ldexpf((float)random_below(1 << 24) - (1 << 22), -(int)random_below(30));
    return items;
}

size_t count_for_accuracy(void) {
    if (is_emulated()) return 300000;
    return runs_large_tests() ? 100000000 : 2000000;
}
