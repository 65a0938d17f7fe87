// What the kernels and the host code agree on. Most files of this folder are compiled once for each dtype,
// and fill one table. So a device's driver compiles only the few kernels that are near those that a program uses.
#pragma once

#include <heddle.h>
#include <heddle/array.h>

// clang-format off
#define HD_FOR_INEXACT_DTYPES(X, ...)                                                                           \
    X(float32, HD_FLOAT32, __VA_ARGS__) X(float64, HD_FLOAT64, __VA_ARGS__) X(complex64, HD_COMPLEX64, __VA_ARGS__) \
    X(complex128, HD_COMPLEX128, __VA_ARGS__)
#define HD_FOR_SIGNED_DTYPES(X, ...)                                                                            \
    X(int8, HD_INT8, __VA_ARGS__) X(int16, HD_INT16, __VA_ARGS__) X(int32, HD_INT32, __VA_ARGS__)               \
    X(int64, HD_INT64, __VA_ARGS__) HD_FOR_INEXACT_DTYPES(X, __VA_ARGS__)
#define HD_FOR_DTYPES(X, ...)                                                                                   \
    X(bool8, HD_BOOL, __VA_ARGS__) X(uint8, HD_UINT8, __VA_ARGS__) X(uint16, HD_UINT16, __VA_ARGS__)            \
    X(uint32, HD_UINT32, __VA_ARGS__) X(uint64, HD_UINT64, __VA_ARGS__) HD_FOR_SIGNED_DTYPES(X, __VA_ARGS__)
// clang-format on

enum { DTYPE_COUNT = HD_COMPLEX128 + 1, OPERATION_COUNT = HD_OP_SUBTRACT + 1 };

// Maps: one item for each element. Along the range's first dimension an operand's stride is 1, or else it is uniform:
// the same for the whole row.

typedef struct {
    void *data;
    int64_t row, plane; // strides
} operand_rows;

typedef struct {
    uint64_t halves[2];
} any_element;

enum { MOST_INPUTS = 3 };

// A uniform input may be a constant instead. The kernel still loads from its rows, so that its code has no branch.
typedef struct {
    operand_rows out, in[MOST_INPUTS];
    any_element constants[2];
    bool is_constant[2];
} map_job;

// A kernel, or NULL, for each set of uniform inputs among the first two.
enum { UNIFORM_FIRST = 1, UNIFORM_SECOND = 2, MAP_VARIANTS = 4 };
typedef struct {
    void (*kernels[MAP_VARIANTS])(map_job);
} map_kernels;

typedef map_kernels map_table[OPERATION_COUNT];
typedef map_kernels cast_table[DTYPE_COUNT]; // by the result's dtype

// Folds and scans, along the middle of a dense [outer][length][inner]. That is cut into chunks.

typedef struct {
    void *out; // [outer][chunks][inner] of a fold; like `in`, of a scan
    const void *in;
    const void *beside; // a fold's [outer][inner] to compare with; a scan's running totals of the chunks
    int64_t outer, length, inner, chunks;
    int64_t span;  // of a chunk, along the length
    int64_t batch; // on the CPU: how many of `outer` an item takes

    // Off the CPU, a fold's group has 2^column_bits items side by side, times 2^lane_bits along the length. Its other
    // items take further rows of `outer`.
    int column_bits, lane_bits;
} fold_job;

enum { CPU_COLUMNS = 1024 }; // of `inner`, for each item
enum { MOST_FOLD_ITEMS = 256 };

typedef enum { FOLD_SUM, FOLD_PROD, FOLD_MIN, FOLD_MAX, FOLD_FIRST_EQUAL, FOLD_DEVIATIONS, FOLD_COUNT } fold_kind;

typedef struct {
    void (*folds[FOLD_COUNT])(fold_job), (*scans[FOLD_PROD + 1])(fold_job);
    void (*scan_rows)(fold_job); // off the CPU: a running sum with an `inner` of 1, whose groups are single sub-groups
} fold_table;

// The rest.

enum { PRODUCT_ROWS = 4, GPU_PRODUCT_COLUMNS = 4, CPU_PRODUCT_BYTES = 256 }; // of one item

// Unless the product is tiled, the rows of `b` lie along memory. The batch's offsets are in two arrays, or are 0 where
// those are NULL.
typedef struct {
    void *out;
    const void *a, *b;
    const int64_t *a_offsets, *b_offsets;
    int64_t rows, columns, depth, a_row, a_column, b_row, b_column;
} product_job;

enum { TILE_ITEMS = 256, TILE_LOCAL_BYTES = 35 << 10 }; // the second at most
#define TILE_SIDE(element_bytes) ((element_bytes) == 4 ? 128 : 64)

typedef struct {
    void (*product)(product_job);
} tile_table;

enum { SMALL_SYSTEM = 8 }; // unknowns, and right sides

typedef struct {
    const void *data;
    int64_t matrix, row, column; // strides
} matrix_batch;

typedef struct {
    void *out; // packed
    matrix_batch a, b;
    int unknowns, width;
} system_job;

typedef struct {
    void (*solve)(system_job, int64_t *first_singular);
} system_table;

typedef struct {
    void (*search)(int64_t *out, const void *sorted, int64_t length, const void *values, bool counts_equal);
    void (*sort_short_rows)(void *sorted, int64_t *order, const void *rows); // either result may be NULL
    void (*product)(product_job);
    void (*ramp)(void *out, any_element start, any_element step);
} routine_table;

#define HD_DECLARE_TABLES(name, dtype, ...)                                                                       \
    extern const map_table hd_unary_##name, hd_sums_##name, hd_quotients_##name, hd_logic_##name, hd_math_##name; \
    extern const cast_table hd_casts_##name;                                                                      \
    extern const tile_table hd_tiles_##name;                                                                      \
    extern const system_table hd_systems_##name;                                                                  \
    extern const fold_table hd_folds_##name;                                                                      \
    extern const routine_table hd_routines_##name;
HD_FOR_DTYPES(HD_DECLARE_TABLES, ~)

// `{HD_FOR_DTYPES(HD_TABLE_OF, hd_folds_)}` lists a family's tables by dtype.
#define HD_TABLE_OF(name, dtype, family) [dtype] = &family##name,

// moves.c, whose kernels go by the bytes of an element.

enum { MOST_MOVE_AXES = 6 };

typedef struct {
    int64_t extent, listed, indexed, offsets; // the last three are strides
} move_axis;

// Moves each element of `listed` from or to its place in `indexed`, which an offset adds to.
typedef struct {
    void *listed, *indexed;
    const int64_t *offsets;
    move_axis axes[MOST_MOVE_AXES];
    int axis_count;
} move_job;

typedef struct {
    map_kernels where; // the condition is the third input
    void (*gather)(move_job), (*scatter)(move_job);
} move_table;

extern const move_table hd_moves[sizeof(any_element) + 1];

// Turns indices into offsets, and gives the least and the greatest of the indices.
HD_KERNEL void hd_array_offsets(int64_t *offsets, const int64_t *indices, int64_t extent, int64_t stride,
                                HD_MIN(int64_t) least, HD_MAX(int64_t) greatest);

// draws.c. An item fills DRAW_BYTES with floating numbers, or makes one uint64 from 0 to `greatest`.

enum { DRAW_BYTES = 16 };

typedef struct {
    void *out;
    uint64_t seed, stream, greatest;
} draw_job;

HD_KERNEL void hd_array_draw_uniform_32(draw_job job);
HD_KERNEL void hd_array_draw_uniform_64(draw_job job);
HD_KERNEL void hd_array_draw_normal_32(draw_job job);
HD_KERNEL void hd_array_draw_normal_64(draw_job job);
HD_KERNEL void hd_array_draw_integers(draw_job job);

// bins.c

// Each row of the range counts a part of `bins` into its own row of `counts`. On the CPU a row is one item.
HD_KERNEL void hd_array_count_bins(uint32_t *counts, const int64_t *bins, int64_t length, int64_t bin_count);
HD_KERNEL void hd_array_sum_runs_32(void *sums, const void *values, const int64_t *starts);
HD_KERNEL void hd_array_sum_runs_64(void *sums, const void *values, const int64_t *starts);
