// What the files of this library share. A function that gives a bool or a pointer has set the thread's error when that
// is false or NULL, and takes a NULL array for such a failure.
#pragma once

#include "array/extensions.h"
#include "array/kernels/tables.h"
#include "runtime/arithmetic.h"
#include "runtime/library.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_RANK = HD_ARRAY_MAX_RANK };

// errors.c

PRINTF_LIKE(2) void hd_set_error(hd_status status, const char *format, ...);
#define hd_refuse(...)             \
    ({                             \
        hd_set_error(__VA_ARGS__); \
        NULL;                      \
    })

// Whether a call of the runtime went well. If not, its error becomes ours, and is taken off the queue, which may be
// NULL.
bool hd_went_well(hd_queue *queue, hd_status status);

// Also waits. The wait alone would not do, since another thread's may have taken the error of a call that was skipped.
static inline bool hd_finished_well(hd_queue *queue, hd_status status) {
    return hd_went_well(queue, status) && hd_went_well(NULL, hd_wait(queue));
}

static inline hd_status hd_status_of(bool went_well) { return went_well ? HD_OK : hd_array_status(); }

// Not NULL; and for the second, not a constant either.
bool hd_is_given(const hd_array *x);
bool hd_is_placed(const hd_array *x);

// Makes a negative axis count from the start.
bool hd_check_axis(int64_t *axis, int rank);

typedef struct {
    char text[MAX_RANK * sizeof "-9223372036854775808, "];
} shape_text;
shape_text hd_spell_shape(int rank, const int64_t *shape); // as Python's tuples are
#define SHAPE_OF(x) hd_spell_shape((x)->rank, (x)->shape).text

// dtypes.c

typedef enum { KIND_BOOL, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT, KIND_COMPLEX } dtype_kind;

dtype_kind hd_dtype_kind(hd_dtype dtype);
const char *hd_dtype_name(hd_dtype dtype);
hd_dtype hd_dtype_of(dtype_kind kind, size_t bytes);
hd_element_ hd_dtype_element(hd_dtype dtype); // of one that is not complex

// float32 for float64, and likewise for complex numbers, on a device without `double`.
hd_dtype hd_dtype_for(hd_queue *queue, hd_dtype dtype);

hd_dtype hd_real_dtype(hd_dtype dtype);    // of a complex one's parts, or else itself
hd_dtype hd_complex_dtype(hd_dtype dtype); // of one that is floating or complex

// As C converts, but not from a floating dtype to an integer one.
any_element hd_convert_value(const void *value, hd_dtype from, hd_dtype to);

// storage.c

typedef struct {
    int rank;
    int64_t shape[MAX_RANK], strides[MAX_RANK];
    int64_t offset; // from the data of what is viewed
} layout;

bool hd_check_rank(int64_t rank);

// Where a result goes.
typedef struct {
    hd_queue *queue;
    hd_space space;
} home;

static inline home hd_home_of(const hd_array *x) { return (home){x->queue, x->space}; }
static inline bool hd_is_on_cpu(const hd_array *x) { return strcmp(hd_queue_device(x->queue)->backend, "cpu") == 0; }

// Refuses operands on different queues, and constants alone.
bool hd_common_home(const hd_array *const *operands, int count, home *out);

// Dense, with its dimensions in memory in the order of the model's. That may be NULL, or has the same rank. Unlike
// with hd_array_empty, only the queue's own work may be the first to touch device memory.
hd_array *hd_empty_as(home at, hd_dtype dtype, int rank, const int64_t *shape, const hd_array *model);
hd_array *hd_empty_list(home at, hd_dtype dtype, int64_t size);

// Packed, with the home and the shape of `x`, but for that axis's extent.
hd_array *hd_empty_along(const hd_array *x, hd_dtype dtype, int axis, int64_t extent);

hd_array *hd_view_of(const hd_array *x, const layout *of);
hd_array *hd_view_as(const hd_array *x, hd_dtype dtype, const layout *of); // which counts in elements of that dtype
hd_array *hd_part_of(const hd_array *x, bool is_imaginary);                // of a complex array

static inline hd_array *hd_integer(int64_t value) { return hd_array_constant(HD_INT64, &value); }

// TEMPORARY(array) lasts until the end of the function that says HAS_TEMPORARIES.
typedef struct {
    int count;
    hd_array *arrays[4 * MAX_RANK];
} temporaries;
void hd_release_temporaries(temporaries *all);

static inline hd_array *hd_add_temporary(temporaries *all, hd_array *x) {
    assert(all->count < (int)(sizeof all->arrays / sizeof *all->arrays));
    return all->arrays[all->count++] = x;
}

#define HAS_TEMPORARIES                                                        \
    __attribute__((cleanup(hd_release_temporaries))) temporaries temporaries_; \
    temporaries_.count = 0
#define TEMPORARY(x) hd_add_temporary(&temporaries_, x)

// Gives `x` if all went well, and otherwise releases it.
hd_array *hd_result_if(hd_array *x, bool went_well);

// layouts.c

layout hd_layout_of(const hd_array *x);

// The dimensions from the longest stride to the shortest.
void hd_order_axes(const hd_array *x, int order[MAX_RANK]);

// Packed has no gaps, and its last dimension along memory. Dense is that, in any order of the dimensions.
bool hd_is_packed(const hd_array *x);
bool hd_is_dense(const hd_array *x);

bool hd_have_one_shape(const hd_array *a, const hd_array *b);

// By their first and last addresses.
bool hd_overlap(const hd_array *a, const hd_array *b);

// Whether storing into `to`, element by element, could change what is still to be read of `from`.
bool hd_could_clobber(const hd_array *to, const hd_array *from);

// Widens `all` to take in that shape too. False, with no error, if they do not agree.
bool hd_broadcast_with(layout *all, int rank, const int64_t *shape);

hd_array *hd_flatten(const hd_array *x);
hd_array *hd_move_axis(const hd_array *x, int from, int to);
hd_array *hd_head(const hd_array *x, int axis, int64_t extent); // a view of that axis's first indices

// loop.c

enum { MOST_OPERANDS = MOST_INPUTS + 1 };

// The first operand's elements in the order of its memory, in as few axes as can be. Axis 0 is the innermost. Those
// past the rank, up to the third, have an extent of 1.
typedef struct {
    int rank;
    struct {
        int64_t extent, strides[MOST_OPERANDS];
    } axes[MAX_RANK];
} loop;

// The others are broadcast to the first, which is not empty.
void hd_plan_loop(loop *plan, const hd_array *const *operands, int count);

// The axes from `first` on, counted as one: their size, and an operand's offset at a number.
int64_t hd_outer_size(const loop *plan, int first);
int64_t hd_outer_offset(const loop *plan, int first, int operand, int64_t number);

// copy.c

// `from` is broadcast, has `to`'s dtype, and does not overlap it.
bool hd_copy_elements(const hd_array *to, const hd_array *from);

// Also converts, and takes care of overlaps.
bool hd_assign(const hd_array *to, const hd_array *from);

bool hd_check_writable(const hd_array *x);

// Each gives `x` itself where that will do.
hd_array *hd_as_dtype(const hd_array *x, hd_dtype dtype);
hd_array *hd_as_packed(const hd_array *x);
hd_array *hd_as_dense(const hd_array *x);
hd_array *hd_as_placed(const hd_array *x, home at);
hd_array *hd_as_aligned(const hd_array *x, size_t bytes);          // and packed
hd_array *hd_resized(const hd_array *x, int axis, int64_t extent); // cut short, or with zeros at the end

bool hd_clear(const hd_array *x);

// `x` broadcast and copied into a dense array that is laid out as the model is.
hd_array *hd_spread(const hd_array *x, const hd_array *model);

// `x` as the source of a store into `shape` elements of `to`: broadcast, converted, and apart from `to`.
hd_array *hd_as_source(const hd_array *x, const hd_array *to, int rank, const int64_t *shape);

// map.c

// The inputs have the kernels' dtypes, and are broadcast. `out` may be one of them, and overlaps no other.
bool hd_map(const map_kernels *kernels, const hd_array *out, const hd_array *const *inputs, int count, bool commutes);

// ramp.c

// 0, step, 2 * step, ... as int64.
hd_array *hd_steps(home at, int64_t count, int64_t step);

// The offset of each element of the first `rank` dimensions of `x`, packed.
hd_array *hd_offsets_of(const hd_array *x, int rank);

// gather.c

// The elements of a view, once for each of the offsets, whose dimensions stand among the view's at `place`.
typedef struct {
    const hd_array *view, *offsets;
    int place;
} selection;

hd_array *hd_gather(const selection *of);
bool hd_scatter(const selection *of, const hd_array *values);

// Elements of a packed array, by places that are known to be good.
hd_array *hd_take(const hd_array *x, const hd_array *places);
bool hd_put(const hd_array *x, const hd_array *places, const hd_array *values);

// The elements whose flags, of the same shape, are true. It waits.
hd_array *hd_compress(const hd_array *x, const hd_array *flags);

// fold.c

// The dense `x` as [outer][length][inner], where the length is that of the axes in `along`. They are adjacent in
// memory.
fold_job hd_fold_job(const hd_array *x, uint64_t along);
int64_t hd_cpu_span(const fold_job *job);
hd_shape hd_fold_range(const hd_array *x, fold_job *job); // of a scan, or the CPU's fold. Also sets the batch
bool hd_fold_chunks(fold_kind kind, hd_dtype dtype, fold_job job, const hd_array *parts);
hd_dtype hd_total_dtype(hd_dtype dtype);
extern const fold_table *const hd_fold_tables[DTYPE_COUNT];

// Folds the axes that have their bit set, and keeps them. `beside` may be NULL, or has the result's shape.
hd_array *hd_fold(fold_kind kind, const hd_array *x, uint64_t axes, const hd_array *beside);

// sort.c

extern const routine_table *const hd_routine_tables[DTYPE_COUNT];

// spectra.c

// For the result of a transform of `x`, whose real side has that length along the axis.
hd_array *hd_empty_spectrum(fourier_kind kind, const hd_array *x, int axis, int64_t length);

// At one index of an axis.
bool hd_clear_imaginary_parts(const hd_array *x, int axis, int64_t index);
