// Moving elements by offsets and by flags.
#include "array/core.h"

// The selection's two sides, in the shape of what it selects.
typedef struct {
    layout indexed, offsets;
} sides;

static bool lay_out(const selection *of, sides *both) {
    const hd_array *view = of->view, *offsets = of->offsets;
    if (!view || !offsets || !hd_check_rank(view->rank + offsets->rank)) return false;
    both->indexed.rank = both->offsets.rank = view->rank + offsets->rank;
    for (int d = 0; d < both->indexed.rank; d++) {
        bool is_listed = d >= of->place && d < of->place + offsets->rank;
        int own = d < of->place ? d : d - offsets->rank;
        both->indexed.shape[d] = is_listed ? offsets->shape[d - of->place] : view->shape[own];
        both->indexed.strides[d] = is_listed ? 0 : view->strides[own];
        both->offsets.strides[d] = is_listed ? offsets->strides[d - of->place] : 0;
    }
    return true;
}

// Only what hd_plan_loop reads.
static hd_array outline(const hd_array *x, const layout *shape, const int64_t *strides) {
    return (hd_array){.queue = x->queue, .rank = shape->rank, .shape = shape->shape, .strides = strides};
}

static bool move(void (*kernel)(move_job), const selection *of, const sides *both, const hd_array *listed) {
    if (!listed->size) return true;
    enum { LISTED, INDEXED, OFFSETS };
    hd_array indexed = outline(of->view, &both->indexed, both->indexed.strides);
    hd_array offsets = outline(of->offsets, &both->indexed, both->offsets.strides);
    loop plan;
    hd_plan_loop(&plan, (const hd_array *[]){listed, &indexed, &offsets}, 3);

    int rank = plan.rank < MOST_MOVE_AXES ? plan.rank : MOST_MOVE_AXES;
    move_job job = {.axis_count = rank};
    for (int a = 0; a < rank; a++) {
        const int64_t *strides = plan.axes[a].strides;
        job.axes[a] = (move_axis){plan.axes[a].extent, strides[LISTED], strides[INDEXED], strides[OFFSETS]};
    }
    int64_t bytes = (int64_t)hd_dtype_bytes(listed->dtype), launches = hd_outer_size(&plan, rank);
    hd_shape range = hd_range((size_t)plan.axes[0].extent, (size_t)plan.axes[1].extent,
                              (size_t)(hd_outer_size(&plan, 2) / launches));
    hd_status status = HD_OK;
    for (int64_t i = 0; i < launches && status == HD_OK; i++) {
        job.listed = (char *)listed->data + hd_outer_offset(&plan, rank, LISTED, i) * bytes;
        job.indexed = (char *)of->view->data + hd_outer_offset(&plan, rank, INDEXED, i) * bytes;
        job.offsets = (int64_t *)of->offsets->data + hd_outer_offset(&plan, rank, OFFSETS, i);
        status = hd_launch(listed->queue, range, kernel, job);
    }
    return hd_went_well(listed->queue, status);
}

hd_array *hd_gather(const selection *of) {
    sides both;
    if (!of->view || !lay_out(of, &both)) return NULL;
    hd_dtype dtype = of->view->dtype;
    hd_array *out = hd_empty_as(hd_home_of(of->view), dtype, both.indexed.rank, both.indexed.shape, NULL);
    return hd_result_if(out, out && move(hd_moves[hd_dtype_bytes(dtype)].gather, of, &both, out));
}

bool hd_scatter(const selection *of, const hd_array *values) {
    sides both;
    if (!lay_out(of, &both) || !values) return false;
    HAS_TEMPORARIES;
    values = TEMPORARY(hd_as_source(values, of->view, both.indexed.rank, both.indexed.shape));
    values = TEMPORARY(hd_as_placed(values, hd_home_of(of->view)));
    values = TEMPORARY(hd_array_broadcast(values, both.indexed.rank, both.indexed.shape));
    return values && move(hd_moves[hd_dtype_bytes(values->dtype)].scatter, of, &both, values);
}

static hd_array *first_element(const hd_array *x) { return x ? hd_view_of(x, &(layout){.rank = 0}) : NULL; }

hd_array *hd_take(const hd_array *x, const hd_array *places) {
    HAS_TEMPORARIES;
    return hd_gather(&(selection){TEMPORARY(first_element(x)), places, 0});
}

bool hd_put(const hd_array *x, const hd_array *places, const hd_array *values) {
    HAS_TEMPORARIES;
    return hd_scatter(&(selection){TEMPORARY(first_element(x)), places, 0}, values);
}

hd_array *hd_compress(const hd_array *x, const hd_array *flags) {
    HAS_TEMPORARIES;
    x = TEMPORARY(hd_as_packed(x));
    flags = TEMPORARY(hd_as_packed(flags));
    hd_array *room = x && flags ? TEMPORARY(hd_empty_list(hd_home_of(x), x->dtype, x->size)) : NULL;
    if (!room) return NULL;
    size_t count = 0;
    hd_status status = hd_compact_(x->queue, room->data, &count, x->data, hd_dtype_bytes(x->dtype), flags->data, HD_U8_,
                                   (size_t)x->size);
    if (!hd_finished_well(x->queue, status)) return NULL;
    // A view would keep all the room, which is only right if little of that is spare.
    hd_array *kept = TEMPORARY(hd_view_of(room, &(layout){1, {(int64_t)count}, {1}, 0}));
    return kept && kept->size * 4 < x->size ? hd_spread(kept, kept) : hd_array_retain(kept);
}

hd_array *hd_array_nonzero(const hd_array *x) {
    if (!hd_is_placed(x)) return NULL;
    if (!x->rank) return hd_refuse(HD_ERROR_ARGUMENT, "an array of no dimensions has no indices; reshape it to (1,)");
    HAS_TEMPORARIES;
    const hd_array *places =
        TEMPORARY(hd_compress(TEMPORARY(hd_steps(hd_home_of(x), x->size, 1)), TEMPORARY(hd_as_dtype(x, HD_BOOL))));
    if (!places) return NULL;
    int64_t shape[] = {x->rank, places->size};
    if (x->rank == 1) return hd_array_reshape(places, 2, shape, HD_COPY_NEVER);

    hd_array *rows = hd_empty_as(hd_home_of(x), HD_INT64, 2, shape, NULL);
    bool went_well = rows;
    for (int d = x->rank - 1; d >= 0 && went_well; d--) {
        const hd_array *row = TEMPORARY(hd_view_of(rows, &(layout){1, {shape[1]}, {1}, d * shape[1]}));
        const hd_array *extent = TEMPORARY(hd_integer(x->shape[d]));
        went_well =
            hd_copy_elements(row, places) && (!d || (hd_array_update(HD_OP_REMAINDER, row, extent) == HD_OK &&
                                                     hd_array_update(HD_OP_FLOOR_DIVIDE, places, extent) == HD_OK));
    }
    return hd_result_if(rows, went_well);
}
