/** @file
 * Arrays of any rank and dtype, with the rules of the Python Array API and of NumPy. heddle.h does not include this.
 *
 * Work is queued where its operands are. A call that gives an array gives a reference, for hd_array_release, or NULL on
 * failure. A call that is given NULL fails too and keeps the earlier error, so one test serves a chain of calls. A
 * failure is not a queue error. An axis counts from the end if it is negative.
 */
#ifndef HEDDLE_ARRAY_H
#define HEDDLE_ARRAY_H

#include "memory.h"
#include <stdbool.h>
#include <stdint.h>

/** The most dimensions of an array. */
enum { HD_ARRAY_MAX_RANK = 32 };

/** The type of an array's elements. The numbers never change. */
typedef enum hd_dtype {
    HD_BOOL,
    HD_INT8,
    HD_INT16,
    HD_INT32,
    HD_INT64,
    HD_UINT8,
    HD_UINT16,
    HD_UINT32,
    HD_UINT64,
    HD_FLOAT32,
    HD_FLOAT64,
    HD_COMPLEX64,
    HD_COMPLEX128
} hd_dtype;

/** Heddle makes each one, and its fields never change. Later releases add fields at the end. */
typedef struct hd_array {
    void *data;             /**< The element whose indices are all 0. */
    hd_queue *queue;        /**< It must outlive the array. NULL for a constant. */
    hd_dtype dtype;         /**< Of each element. */
    hd_space space;         /**< A result takes HD_DEVICE if an operand has it, and otherwise HD_SHARED if one has. */
    bool is_read_only;      /**< As a broadcast view is. */
    int rank;               /**< From 0 to HD_ARRAY_MAX_RANK. */
    int64_t size;           /**< The number of elements. */
    const int64_t *shape;   /**< An extent for each dimension. */
    const int64_t *strides; /**< In elements. They may be 0 or negative. */
} hd_array;

/** The code of this thread's last failure in a call of this header. hd_last_error has its text. */
HD_API_ hd_status hd_array_status(void);

/** The bytes of one element. */
HD_API_ size_t hd_dtype_bytes(hd_dtype dtype);

/** The dtype of a result of both, as in NumPy. */
HD_API_ hd_dtype hd_dtype_promote(hd_dtype a, hd_dtype b);

/** @name Making arrays
 * @{
 */
/** Uninitialised, with the last dimension along memory. */
HD_API_ hd_array *hd_array_empty(hd_queue *queue, hd_space space, hd_dtype dtype, int rank, const int64_t *shape);

/** A view of the caller's memory, which the queue's kernels must reach. Of `layout`, `size` is not read, and NULL
 * `strides` put the last dimension along memory. Unless the call fails, `release`, which may be NULL, is called once no
 * array and no queued work uses the memory.
 */
HD_API_ hd_array *hd_array_wrap(const hd_array *layout, void (*release)(void *context), void *context);

/** A value on the host that goes with arrays of any queue: an operand of hd_array_binary, hd_array_update and
 * hd_array_where, or the value of hd_array_set.
 */
HD_API_ hd_array *hd_array_constant(hd_dtype dtype, const void *value);

/** `count` values from `start` on, `step` apart. Both are constants of a real dtype, and the result has `start`'s. */
HD_API_ hd_array *hd_array_ramp(hd_queue *queue, hd_space space, const hd_array *start, const hd_array *step,
                                int64_t count);

/** A new array of the same values, converted. A complex array is not converted to a real one. */
HD_API_ hd_array *hd_array_convert(const hd_array *x, hd_dtype dtype);

/** A new array of the same values, on any queue and with the last dimension along memory. */
HD_API_ hd_array *hd_array_copy_to(const hd_array *x, hd_queue *queue, hd_space space);

/** Waits, and copies the elements to any memory, with the last dimension along it. */
HD_API_ hd_status hd_array_read(const hd_array *x, void *to);

/** One more reference. */
HD_API_ hd_array *hd_array_retain(const hd_array *x);

/** Memory is freed with the last array that shows it, after the queued work. NULL is fine. */
HD_API_ void hd_array_release(hd_array *x);
/** @} */

/** @name Views and indices
 * @{
 */
/** Whether hd_array_reshape copies. */
typedef enum hd_copying { HD_COPY_IF_NEEDED, HD_COPY_NEVER, HD_COPY_ALWAYS } hd_copying;

/** The same elements, counted with the last dimension fastest. One extent may be -1. */
HD_API_ hd_array *hd_array_reshape(const hd_array *x, int rank, const int64_t *shape, hd_copying copying);

/** A view whose dimension `d` is `axes[d]` of `x`. */
HD_API_ hd_array *hd_array_permute(const hd_array *x, int rank, const int64_t *axes);

/** A read-only view that repeats `x` to that shape. */
HD_API_ hd_array *hd_array_broadcast(const hd_array *x, int rank, const int64_t *shape);

/** The parts of a subscript, as in Python. */
typedef enum hd_index_kind {
    HD_INDEX_AT,       /**< `start` alone. */
    HD_INDEX_SLICE,    /**< `start:stop:step`. INT64_MIN and INT64_MAX stand for open ends. */
    HD_INDEX_NEW_AXIS, /**< `None`. */
    HD_INDEX_ELLIPSIS, /**< `...`. */
    HD_INDEX_ARRAY     /**< `array`: integers, or a mask. */
} hd_index_kind;

/** One part of a subscript. */
typedef struct hd_index {
    hd_index_kind kind;    /**< Which of the other fields are read. */
    int64_t start;         /**< From the end if it is negative. */
    int64_t stop;          /**< Likewise. */
    int64_t step;          /**< Not 0. */
    const hd_array *array; /**< On the queue of what is indexed. */
} hd_index;

/** A view, or a copy if an index is an array. Then it waits, to check or count the indices. */
HD_API_ hd_array *hd_array_get(const hd_array *x, int count, const hd_index *indices);

/** Stores `value`, broadcast and converted, in what hd_array_get selects. After a bad index nothing has changed. */
HD_API_ hd_status hd_array_set(const hd_array *x, int count, const hd_index *indices, const hd_array *value);
/** @} */

/** @name Operations
 * @{
 */
/** The elementwise functions of the Array API. The numbers never change. */
typedef enum hd_operation {
    /* clang-format off */
    HD_OP_ABS, HD_OP_ACOS, HD_OP_ACOSH, HD_OP_ASIN, HD_OP_ASINH, HD_OP_ATAN, HD_OP_ATANH, HD_OP_BITWISE_INVERT,
    HD_OP_CEIL, HD_OP_CONJ, HD_OP_COS, HD_OP_COSH, HD_OP_EXP, HD_OP_EXPM1, HD_OP_FLOOR, HD_OP_IMAG, HD_OP_ISFINITE,
    HD_OP_ISINF, HD_OP_ISNAN, HD_OP_LOG, HD_OP_LOG10, HD_OP_LOG1P, HD_OP_LOG2, HD_OP_LOGICAL_NOT, HD_OP_NEGATIVE,
    HD_OP_POSITIVE, HD_OP_REAL, HD_OP_RECIPROCAL, HD_OP_ROUND, HD_OP_SIGN, HD_OP_SIGNBIT, HD_OP_SIN, HD_OP_SINH,
    HD_OP_SQRT, HD_OP_SQUARE, HD_OP_TAN, HD_OP_TANH, HD_OP_TRUNC,

    HD_OP_ADD, HD_OP_ATAN2, HD_OP_BITWISE_AND, HD_OP_BITWISE_LEFT_SHIFT, HD_OP_BITWISE_OR, HD_OP_BITWISE_RIGHT_SHIFT,
    HD_OP_BITWISE_XOR, HD_OP_COPYSIGN, HD_OP_DIVIDE, HD_OP_EQUAL, HD_OP_FLOOR_DIVIDE, HD_OP_GREATER,
    HD_OP_GREATER_EQUAL, HD_OP_HYPOT, HD_OP_LESS, HD_OP_LESS_EQUAL, HD_OP_LOGADDEXP, HD_OP_LOGICAL_AND,
    HD_OP_LOGICAL_OR, HD_OP_LOGICAL_XOR, HD_OP_MAXIMUM, HD_OP_MINIMUM, HD_OP_MULTIPLY, HD_OP_NEXTAFTER,
    HD_OP_NOT_EQUAL, HD_OP_POW, HD_OP_REMAINDER, HD_OP_SUBTRACT
    /* clang-format on */
} hd_operation;

/** An operation of one operand. HD_OP_REAL gives a view, and so does HD_OP_IMAG of a complex array. */
HD_API_ hd_array *hd_array_unary(hd_operation operation, const hd_array *x);

/** An operation of two, which are broadcast and promoted. */
HD_API_ hd_array *hd_array_binary(hd_operation operation, const hd_array *a, const hd_array *b);

/** As `a += b`. The result must have `a`'s shape, and no higher kind of dtype. They may overlap. */
HD_API_ hd_status hd_array_update(hd_operation operation, const hd_array *a, const hd_array *b);

/** The element of `a` where the condition is not 0, and of `b` elsewhere. */
HD_API_ hd_array *hd_array_where(const hd_array *condition, const hd_array *a, const hd_array *b);

/** What hd_array_reduce computes. Sums and products of integers have 64 bits. The numbers never change. */
typedef enum hd_statistic {
    HD_STAT_SUM,
    HD_STAT_PROD,
    HD_STAT_MIN,
    HD_STAT_MAX,
    HD_STAT_ARGMIN, /**< Over one axis, or over all as if they were one. */
    HD_STAT_ARGMAX, /**< Likewise. */
    HD_STAT_ALL,
    HD_STAT_ANY,
    HD_STAT_MEAN,
    HD_STAT_SQUARED_DEVIATIONS /**< The sum of the squared distances from the mean. */
} hd_statistic;

/** Reduces over `count` axes, or over all if `axes` is NULL. With `keeps_axes`, they stay with an extent of 1. */
HD_API_ hd_array *hd_array_reduce(hd_statistic statistic, const hd_array *x, int count, const int64_t *axes,
                                  bool keeps_axes);

/** The running HD_STAT_SUM or HD_STAT_PROD along an axis. */
HD_API_ hd_array *hd_array_accumulate(hd_statistic statistic, const hd_array *x, int64_t axis);

/** Sorts stably along an axis. NaN is the greatest, and complex numbers go by their real parts first. */
HD_API_ hd_array *hd_array_sort(const hd_array *x, int64_t axis, bool is_descending);

/** The indices that hd_array_sort would take its elements from. */
HD_API_ hd_array *hd_array_argsort(const hd_array *x, int64_t axis, bool is_descending);

/** For each value, how many elements of an ascending array of one dimension are less, or with `counts_equal` no more.
 */
HD_API_ hd_array *hd_array_search(const hd_array *sorted, const hd_array *values, bool counts_equal);

/** The indices of the elements that are not 0, with a row for each dimension. It waits. */
HD_API_ hd_array *hd_array_nonzero(const hd_array *x);

/** The distinct values, ascending. Each NaN is distinct. It waits. The other results may be NULL, and are set only on
 * success: each value's first place in the flattened `x`, each element's place among the values, and each value's
 * count.
 */
HD_API_ hd_array *hd_array_unique(const hd_array *x, hd_array **firsts, hd_array **inverse, hd_array **counts);

/** Whether each element of `x` equals some element of `set`. */
HD_API_ hd_array *hd_array_isin(const hd_array *x, const hd_array *set);

/** The matrix product over the last two dimensions. The others are broadcast, and an operand of one is a vector. */
HD_API_ hd_array *hd_array_matmul(const hd_array *a, const hd_array *b);
/** @} */

#endif
