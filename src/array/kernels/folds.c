// Folds and scans along one axis. On the CPU an item takes a block that it works through in vectors. Elsewhere a scan's
// item takes one column of one chunk, and a fold's takes a share of one.
#include "array/kernels/element.h"

#if IS_INEXACT
typedef element total;
#define total_plus plus
#define total_times times
#else
typedef uint64_t total;
INLINE total total_plus(total a, total b) { return a + b; }
INLINE total total_times(total a, total b) { return a * b; }
#endif

#if IS_FLOAT
#define GREATEST INFINITY
#define LEAST (-INFINITY)
#elif IS_SIGNED
#define GREATEST (INT64_MAX >> (64 - BITS))
#define LEAST (-GREATEST - 1)
#else
#define GREATEST (IS_BOOL ? 1 : UINT64_MAX >> (64 - BITS))
#define LEAST 0
#endif

INLINE int64_t earlier(int64_t a, int64_t b) { return a < b ? a : b; }

typedef struct {
    int64_t begin, end;
} chunk_span;

INLINE chunk_span span_of_item(const fold_job *job) {
    int64_t begin = (int64_t)hd_global_id(1) * job->span;
    return (chunk_span){begin, earlier(begin + job->span, job->length)};
}

INLINE int64_t chunk_row(const fold_job *job, int64_t outer) {
    return (outer * job->chunks + (int64_t)hd_global_id(1)) * job->inner;
}

#if HD_ARCH_CPU
#define FOR_EACH_OUTER(outer, job)                                                                                 \
    for (int64_t outer = (int64_t)hd_global_id(2) * (job).batch, last = earlier(outer + (job).batch, (job).outer); \
         outer < last; outer++)
#else
enum { LOADS = sizeof(element) <= 4 ? 8 : 4 }; // so many of an item's are under way before it uses one

// An item's way through its share of a chunk: every `lanes`th element.
typedef struct {
    const element *next;
    int64_t step, index;
    int lanes;
    element beside;
} lane_walk;
#endif

#define OF_FOLD(prefix) OF_DTYPE(JOIN(JOIN(prefix, FOLD), _))

// Narrower integers are converted before a scan.
#define HAS_SCANS (IS_INEXACT || BITS == 64)

#define FOLD sum
#define RESULT total
#define IDENTITY 0
#define COMBINE total_plus
#if HAS_SCANS
#include "array/kernels/scan.h"
#endif
#include "array/kernels/fold.h"

#define FOLD prod
#define RESULT total
#define IDENTITY 1
#define COMBINE total_times
#if HAS_SCANS
#include "array/kernels/scan.h"
#endif
#include "array/kernels/fold.h"

#if !IS_COMPLEX
#define FOLD min
#define RESULT element
#define IDENTITY GREATEST
#define COMBINE least_of
#include "array/kernels/fold.h"

#define FOLD max
#define RESULT element
#define IDENTITY LEAST
#define COMBINE greatest_of
#include "array/kernels/fold.h"

#define FOLD first_equal
#define RESULT int64_t
#define IDENTITY INT64_MAX
#define COMBINE earlier
#define TERM(x, beside, i) (((x) == (beside) || is_nan(x)) ? (i) : INT64_MAX)
#include "array/kernels/fold.h"
#endif

#if IS_FLOAT
#define FOLD deviations
#define RESULT element
#define IDENTITY 0
#define COMBINE plus
#define TERM(x, beside, i) (((x) - (beside)) * ((x) - (beside)))
#include "array/kernels/fold.h"
#endif

#if HAS_SCANS && !IS_COMPLEX
// With an item for each row, neighbours' loads and stores would be a row apart.
HD_KERNEL static void KERNEL(running_sum_of_rows)(fold_job job) {
#if HD_ARCH_CPU
    (void)job;
#else
    int64_t outer = (int64_t)hd_global_id(2), lane = hd_subgroup_lane(), lanes = hd_subgroup_size();
    chunk_span span = span_of_item(&job);
    const element *in = (const element *)job.in + outer * job.length;
    element *out = (element *)job.out + outer * job.length;
    element before = span.begin ? ((const element *)job.beside)[chunk_row(&job, outer) - 1] : (element)-0.0F;
#pragma nounroll
    for (int64_t first = span.begin; first < span.end; first += LOADS * lanes) {
        element sums[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            sums[k] = first + k * lanes + lane < span.end ? in[first + k * lanes + lane] : 0;
        for (int64_t distance = 1; distance < lanes; distance *= 2) {
#pragma unroll
            for (int k = 0; k < LOADS; k++) {
                element other = hd_subgroup_shuffle(sums[k], lane - distance + lanes);
                sums[k] = lane >= distance ? plus(other, sums[k]) : sums[k];
            }
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            if (first + k * lanes + lane < span.end) out[first + k * lanes + lane] = plus(before, sums[k]);
            before = plus(before, hd_subgroup_shuffle(sums[k], lanes - 1));
        }
    }
#endif
}
#endif

const fold_table OF_DTYPE(hd_folds_) = {
    .folds = {KERNEL(sum), KERNEL(prod),
#if !IS_COMPLEX
              KERNEL(min), KERNEL(max), KERNEL(first_equal),
#endif
#if IS_FLOAT
              KERNEL(deviations)
#endif
    },
#if HAS_SCANS
    .scans = {KERNEL(running_sum), KERNEL(running_prod)},
#endif
#if HAS_SCANS && !IS_COMPLEX
    .scan_rows = KERNEL(running_sum_of_rows),
#endif
};
