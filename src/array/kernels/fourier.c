// Fourier transforms of any length. fourier.h says how they are cut up.
#include "array/kernels/butterflies.h"

#include <heddle/extra_math.h>
#include <string.h>

// A group has one item on the CPU, where its lines are in the lanes of vectors. Elsewhere they are side by side.
#if HD_ARCH_CPU
#define FOR_SHARE_OF(i, count) _Pragma("nounroll") for (uint32_t i = 0; i < (count); i++)
#define AT(buffer, place) (buffer)[place]
#define LANE_BITS(job) ((void)(job), 0)
#define MEET()
#else
#define FOR_SHARE_OF(i, count) \
    _Pragma("nounroll") for (uint32_t i = (uint32_t)hd_local_id(0); i < (count); i += (uint32_t)hd_local_size(0))
#define AT(buffer, place) (buffer)[hd_with_gaps(place)]
#define LANE_BITS(job) (job)->lane_bits
#define MEET() hd_barrier()
#endif

typedef struct __attribute__((aligned(sizeof(element)))) {
    real re, im;
} stored;

INLINE number look_up(const void *table, uint64_t index) {
    stored value = ((const stored *)table)[index];
    return (number){value.re, value.im};
}

INLINE uint32_t divide(uint32_t value, divisor by) { return (uint32_t)((uint64_t)value * by.reciprocal >> 31); }

typedef struct {
    uint32_t radix, butterflies, stride;
    divisor by_stride;
} fourier_pass;

INLINE fourier_pass pass_of(const fourier_stage *job, uint32_t radix, uint32_t stride) {
    return (fourier_pass){radix, (job->length << LANE_BITS(job)) / radix, stride, hd_divisor(stride)};
}

// Where a butterfly's results start, and the step through the roots that gives their twiddle factors.
typedef struct {
    uint32_t place, root;
} destination;

INLINE destination destination_of(const fourier_stage *job, fourier_pass pass, uint32_t butterfly) {
    uint32_t start = divide(butterfly, pass.by_stride) * pass.stride;
    return (destination){butterfly + start * (pass.radix - 1), start >> LANE_BITS(job)};
}

#define DEFINE_PASS(radix)                                                                                  \
    INLINE void pass_##radix(const fourier_stage *job, fourier_pass pass, number *to, const number *from) { \
        FOR_SHARE_OF(i, pass.butterflies) {                                                                 \
            number x[radix];                                                                                \
            UNROLLED for (uint32_t k = 0; k < (radix); k++) x[k] = AT(from, i + k * pass.butterflies);      \
            transform_##radix(x);                                                                           \
            destination at = destination_of(job, pass, i);                                                  \
            if (pass.stride != pass.butterflies) {                                                          \
                UNROLLED for (uint32_t k = 1; k < (radix); k++) x[k] =                                      \
                    product_of(x[k], look_up(job->roots, (uint32_t)(k * at.root)));                         \
            }                                                                                               \
            UNROLLED for (uint32_t k = 0; k < (radix); k++) AT(to, at.place + k * pass.stride) = x[k];      \
        }                                                                                                   \
    }
DEFINE_PASS(2)
DEFINE_PASS(3)
DEFINE_PASS(4)
DEFINE_PASS(5)
DEFINE_PASS(8)

// Results k and radix - k are made together, since their factors are conjugates.
INLINE void pass_odd(const fourier_stage *job, fourier_pass pass, number *to, const number *from) {
    uint32_t step = pass.butterflies >> LANE_BITS(job);
    FOR_SHARE_OF(i, pass.butterflies) {
        destination at = destination_of(job, pass, i);
        _Pragma("nounroll") for (uint32_t k = 0; 2 * k < pass.radix; k++) {
            number middle = AT(from, i), side = {0, 0};
            _Pragma("nounroll") for (uint32_t j = 1, root = 0; 2 * j < pass.radix; j++) {
                root += k * step;
                root -= root >= job->length ? job->length : 0;
                number a = AT(from, i + j * pass.butterflies), b = AT(from, i + (pass.radix - j) * pass.butterflies);
                stored factor = ((const stored *)job->roots)[root];
                middle = add(middle, scaled(add(a, b), factor.re));
                side = subtract(side, scaled(subtract(a, b), factor.im));
            }
            uint32_t other = k ? pass.radix - k : 0;
            AT(to, at.place + other * pass.stride) =
                product_of(subtract_turned(middle, side), look_up(job->roots, (uint32_t)(other * at.root)));
            AT(to, at.place + k * pass.stride) =
                product_of(add_turned(middle, side), look_up(job->roots, (uint32_t)(k * at.root)));
        }
    }
}

typedef struct {
    int64_t in, out, twiddle; // the last is the step through the twiddle factors
} line;

INLINE line line_at(const fourier_stage *job, int64_t index) {
    if (job->span == 1) return (line){index * job->length, index * job->length, 0};
    int64_t within = index % job->span, start = (index - within) * job->length, twiddle = within / job->stride;
    return (line){start + within, start + within + twiddle * job->stride * (job->length - 1), twiddle};
}

INLINE number with_scales(const fourier_stage *job, number x) {
    stored scales;
    memcpy(&scales, &job->scales, sizeof scales);
    return (number){x.re * scales.re, x.im * scales.im};
}

#if HD_ARCH_CPU
#include "array/kernels/lines_in_vectors.h"
#else
#include "array/kernels/lines_in_groups.h"
#endif

HD_KERNEL HD_GROUP_LIMIT(FOURIER_GROUP_LIMIT) static void KERNEL(fourier_stage)(fourier_stage job) {
    number *from = hd_local_memory(), *to = &AT(from, job.length << LANE_BITS(&job));
    load_lines(&job, from);
    uint32_t stride = 1U << LANE_BITS(&job);
    _Pragma("nounroll") for (uint64_t radices = job.radices; radices; stride *= radices & 0xff, radices >>= 8) {
        MEET();
        switch (radices & 0xff) {
        case 2: pass_2(&job, pass_of(&job, 2, stride), to, from); break;
        case 3: pass_3(&job, pass_of(&job, 3, stride), to, from); break;
        case 4: pass_4(&job, pass_of(&job, 4, stride), to, from); break;
        case 5: pass_5(&job, pass_of(&job, 5, stride), to, from); break;
        case 8: pass_8(&job, pass_of(&job, 8, stride), to, from); break;
        default: pass_odd(&job, pass_of(&job, radices & 0xff, stride), to, from);
        }
        number *filled = to;
        to = from;
        from = filled;
    }
    MEET();
    store_lines(&job, from);
}

// The nearest quarter turn is taken off in integers, so the angle's rounding is that of an eighth.
INLINE element root_of_unity(int64_t k, int64_t period) {
    int quarters = (8 * k >= period) + (8 * k >= 3 * period) + (8 * k >= 5 * period) + (8 * k >= 7 * period);
    real half_turns = (real)(4 * k - quarters * period) / (real)(2 * period);
    real x = MATH(cospi)(half_turns), y = -MATH(sinpi)(half_turns), sign = quarters & 2 ? -1 : 1;
    return complex_of(sign * (quarters & 1 ? y : x), sign * (quarters & 1 ? -x : y));
}

HD_KERNEL static void KERNEL(roots)(void *out, int64_t step, int64_t period) {
    ((element *)out)[hd_global_id(0)] = root_of_unity((int64_t)hd_global_id(0) * step, period);
}

HD_KERNEL static void KERNEL(chirp)(void *out, int64_t length) {
    uint64_t i = hd_global_id(0), k = 2 * i < hd_global_size(0) ? i : hd_global_size(0) - i;
    element value = root_of_unity(2 * length - (int64_t)(k * k % (uint64_t)(2 * length)), 2 * length);
    ((element *)out)[i] = k < (uint64_t)length ? value : 0;
}

HD_KERNEL static void KERNEL(join_halves)(halves_job job) {
    int64_t k = (int64_t)hd_global_id(0), row = (int64_t)hd_global_id(1);
    element a = ((const element *)job.rising)[row * job.in_row + k],
            b = ((const element *)job.falling)[row * job.in_row - k];
    element root = ((const element *)job.roots)[k];
    a = complex_of(__real__ a, job.are_real ? 0 : __imag__ a);
    b = complex_of(__real__ b, job.are_real ? 0 : -__imag__ b);
    ((element *)job.out)[row * job.out_row + k] =
        a + b + times(complex_of(__imag__ root, job.is_inverse ? __real__ root : -__real__ root), a - b);
}

const fourier_table OF_DTYPE(hd_fourier_) = {KERNEL(fourier_stage), KERNEL(roots), KERNEL(chirp), KERNEL(join_halves)};
