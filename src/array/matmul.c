#include "array/core.h"
#include "array/libraries/libraries.h"

static hd_array *as_matrix(const hd_array *x, bool is_row) {
    if (!x || x->rank > 1) return hd_array_retain(x);
    return hd_array_reshape(x, 2, (int64_t[]){is_row ? 1 : x->size, is_row ? x->size : 1}, HD_COPY_NEVER);
}

static hd_array *over_batch(const hd_array *x, layout batch) {
    memcpy(batch.shape + batch.rank, x->shape + x->rank - 2, 2 * sizeof *x->shape);
    return hd_array_broadcast(x, batch.rank + 2, batch.shape);
}

static bool launch(const hd_array *out, const hd_array *a, const hd_array *b, hd_shape range,
                   void (*kernel)(product_job)) {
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
                       .b_row = b->strides[last - 1],
                       .b_column = b->strides[last]};
    if (out->size > job.rows * job.columns) {
        const hd_array *of_a = TEMPORARY(hd_offsets_of(a, last - 1)), *of_b = TEMPORARY(hd_offsets_of(b, last - 1));
        if (!of_a || !of_b) return false;
        job.a_offsets = of_a->data;
        job.b_offsets = of_b->data;
    }
    return hd_went_well(out->queue, hd_launch(out->queue, range, kernel, job));
}

static hd_shape blocks_of(const hd_array *out, size_t height, size_t width) {
    size_t rows = (size_t)out->shape[out->rank - 2], columns = (size_t)out->shape[out->rank - 1];
    return hd_range(hd_divide_up(columns, width), hd_divide_up(rows, height), (size_t)out->size / rows / columns);
}

// NULL where most of a tile would be idle.
static const tile_table *find_tiles(const hd_array *out) {
    static const tile_table *const tables[DTYPE_COUNT] = {HD_FOR_INEXACT_DTYPES(HD_TABLE_OF, hd_tiles_)};
    const tile_table *tiles = tables[out->dtype];
    size_t most_items = 0;
    if (tiles && !hd_is_on_cpu(out) && out->shape[out->rank - 1] >= 32 && out->shape[out->rank - 2] >= 32 &&
        hd_queue_device(out->queue)->local_memory_bytes >= TILE_LOCAL_BYTES)
        hd_kernel_query(out->queue, tiles->product, HD_QUERY_MAX_GROUP_SIZE, &most_items);
    return most_items >= TILE_ITEMS ? tiles : NULL;
}

// With one column, the product's kernel would have too few items, and no vectors.
static bool sum_products(const hd_array *out, const hd_array *a, const hd_array *b) {
    HAS_TEMPORARIES;
    const hd_array *products =
        TEMPORARY(hd_array_binary(HD_OP_MULTIPLY, a, TEMPORARY(hd_move_axis(b, b->rank - 1, b->rank - 2))));
    return hd_assign(out, TEMPORARY(hd_array_reduce(HD_STAT_SUM, products, 1, &(int64_t){-1}, true)));
}

static bool multiply(const hd_array *out, const hd_array *a, const hd_array *b, layout batch) {
    if (!out->size) return true;
    outcome by_library = hd_multiply_by_library(out, a, b);
    if (by_library != DECLINED) return by_library == DONE;
    if (b->shape[b->rank - 1] == 1) return sum_products(out, a, b);
    HAS_TEMPORARIES;
    size_t bytes = hd_dtype_bytes(out->dtype);
    const tile_table *tiles = find_tiles(out);
    if (!tiles && b->strides[b->rank - 1] != 1) b = TEMPORARY(hd_as_packed(b));
    if (!b) return false;
    a = TEMPORARY(over_batch(a, batch));
    b = TEMPORARY(over_batch(b, batch));
    if (!a || !b) return false;
    if (tiles)
        return launch(out, a, b, hd_grid(blocks_of(out, TILE_SIDE(bytes), TILE_SIDE(bytes)), hd_range(TILE_ITEMS)),
                      tiles->product);
    size_t item_columns = hd_is_on_cpu(out) ? CPU_PRODUCT_BYTES / bytes : GPU_PRODUCT_COLUMNS;
    return launch(out, a, b, blocks_of(out, PRODUCT_ROWS, item_columns), hd_routine_tables[out->dtype]->product);
}

static hd_array *multiply_matrices(home at, const hd_array *a, const hd_array *b, layout batch) {
    batch.shape[batch.rank] = a->shape[a->rank - 2];
    batch.shape[batch.rank + 1] = b->shape[b->rank - 1];
    hd_array *out = hd_empty_as(at, a->dtype, batch.rank + 2, batch.shape, NULL);
    return hd_result_if(out, out && multiply(out, a, b, batch));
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
