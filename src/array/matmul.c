#include "array/core.h"

static hd_array *as_matrix(const hd_array *x, bool is_row) {
    if (!x || x->rank > 1) return hd_array_retain(x);
    return hd_array_reshape(x, 2, (int64_t[]){is_row ? 1 : x->size, is_row ? x->size : 1}, HD_COPY_NEVER);
}

static hd_array *over_batch(const hd_array *x, layout batch) {
    memcpy(batch.shape + batch.rank, x->shape + x->rank - 2, 2 * sizeof *x->shape);
    return hd_array_broadcast(x, batch.rank + 2, batch.shape);
}

static bool multiply(const hd_array *out, const hd_array *a, const hd_array *b) {
    if (!out || !a || !b) return false;
    if (!out->size) return true;
    HAS_TEMPORARIES;
    int last = out->rank - 1;
    product_job job = {out->data,
                       a->data,
                       b->data,
                       .rows = a->shape[last - 1],
                       .columns = b->shape[last],
                       .depth = a->shape[last],
                       .a_row = a->strides[last - 1],
                       .a_column = a->strides[last],
                       .b_row = b->strides[last - 1]};
    int64_t matrices = out->size / job.rows / job.columns;
    if (matrices > 1) {
        const hd_array *of_a = TEMPORARY(hd_offsets_of(a, last - 1)), *of_b = TEMPORARY(hd_offsets_of(b, last - 1));
        if (!of_a || !of_b) return false;
        job.a_offsets = of_a->data;
        job.b_offsets = of_b->data;
    }
    size_t item_columns = hd_is_on_cpu(out) ? CPU_PRODUCT_BYTES / hd_dtype_bytes(out->dtype) : GPU_PRODUCT_COLUMNS;
    hd_shape range = hd_range(hd_divide_up((uint64_t)job.columns, item_columns),
                              hd_divide_up((uint64_t)job.rows, PRODUCT_ROWS), (size_t)matrices);
    return hd_went_well(out->queue, hd_launch(out->queue, range, hd_routine_tables[out->dtype]->product, job));
}

// With one column, the product's kernel would have too few items, and no vectors.
static hd_array *sum_of_products(const hd_array *a, const hd_array *b) {
    HAS_TEMPORARIES;
    const hd_array *products =
        TEMPORARY(hd_array_binary(HD_OP_MULTIPLY, a, TEMPORARY(hd_move_axis(b, b->rank - 1, b->rank - 2))));
    return hd_as_dtype(TEMPORARY(hd_array_reduce(HD_STAT_SUM, products, 1, &(int64_t){-1}, true)), a->dtype);
}

static hd_array *multiply_matrices(home at, const hd_array *a, const hd_array *b, layout batch) {
    if (b->shape[b->rank - 1] == 1) return sum_of_products(a, b);
    HAS_TEMPORARIES;
    if (b->strides[b->rank - 1] != 1) b = TEMPORARY(hd_as_packed(b));
    if (!b) return NULL;
    batch.shape[batch.rank] = a->shape[a->rank - 2];
    batch.shape[batch.rank + 1] = b->shape[b->rank - 1];
    hd_array *out = hd_empty_as(at, a->dtype, batch.rank + 2, batch.shape, NULL);
    return hd_result_if(out, multiply(out, TEMPORARY(over_batch(a, batch)), TEMPORARY(over_batch(b, batch))));
}

static void *refuse_shapes(const hd_array *a, const hd_array *b, const char *reason) {
    return hd_refuse(HD_ERROR_ARGUMENT, "matmul cannot take the shapes %s and %s: %s", SHAPE_OF(a), SHAPE_OF(b),
                     reason);
}

hd_array *hd_array_matmul(const hd_array *a, const hd_array *b) {
    home at;
    if (!hd_common_home((const hd_array *[]){a, b}, 2, &at)) return NULL;
    if (!a->rank || !b->rank) return refuse_shapes(a, b, "each needs a dimension; use * to scale");
    if (a->shape[a->rank - 1] != b->shape[b->rank > 1 ? b->rank - 2 : 0])
        return refuse_shapes(a, b, "the first needs as many columns as the second has rows");
    HAS_TEMPORARIES;
    hd_dtype dtype = hd_dtype_for(at.queue, hd_dtype_promote(a->dtype, b->dtype));
    const hd_array *left = TEMPORARY(as_matrix(TEMPORARY(hd_as_dtype(a, dtype)), true));
    const hd_array *right = TEMPORARY(as_matrix(TEMPORARY(hd_as_dtype(b, dtype)), false));
    if (!left || !right) return NULL;
    layout result = {.rank = 0};
    if (!hd_broadcast_with(&result, left->rank - 2, left->shape) ||
        !hd_broadcast_with(&result, right->rank - 2, right->shape))
        return refuse_shapes(a, b, "the dimensions before the last two could not be broadcast together");

    const hd_array *product = TEMPORARY(multiply_matrices(at, left, right, result));
    if (a->rank > 1) result.shape[result.rank++] = a->shape[a->rank - 2];
    if (b->rank > 1) result.shape[result.rank++] = b->shape[b->rank - 1];
    return hd_array_reshape(product, result.rank, result.shape, HD_COPY_IF_NEEDED);
}
