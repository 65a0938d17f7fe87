// Shapes and strides, and the views that only change those.
#include "array/core.h"

#include <stdlib.h>

layout hd_layout_of(const hd_array *x) {
    layout of = {.rank = x->rank};
    for (int d = 0; d < x->rank; d++) of.shape[d] = x->shape[d], of.strides[d] = x->strides[d];
    return of;
}

// Where an axis has one index or none, its stride means nothing. It then keeps its place.
void hd_order_axes(const hd_array *x, int order[MAX_RANK]) {
    int places[MAX_RANK], count = 0;
    for (int d = 0; d < x->rank; d++) {
        order[d] = d;
        if (x->shape[d] <= 1 || !x->strides[d]) continue;
        int at = count;
        places[count++] = d;
        for (; at && llabs(x->strides[order[places[at - 1]]]) < llabs(x->strides[d]); at--)
            order[places[at]] = order[places[at - 1]];
        order[places[at]] = d;
    }
}

static bool has_no_gaps(const hd_array *x, const int *order) {
    int64_t stride = 1;
    for (int place = x->rank - 1; place >= 0 && x->size; place--) {
        int d = order ? order[place] : place; // NOLINT(clang-analyzer-security.ArrayBound): ranks are checked
        if (x->shape[d] > 1 && x->strides[d] != stride) return false;
        stride *= x->shape[d];
    }
    return true;
}

bool hd_is_packed(const hd_array *x) { return has_no_gaps(x, NULL); }

bool hd_is_dense(const hd_array *x) {
    int order[MAX_RANK];
    hd_order_axes(x, order);
    return has_no_gaps(x, order);
}

bool hd_have_one_shape(const hd_array *a, const hd_array *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

typedef struct {
    uintptr_t begin, end;
} addresses;

static addresses addresses_of(const hd_array *x) {
    int64_t bytes = (int64_t)hd_dtype_bytes(x->dtype);
    addresses all = {(uintptr_t)x->data, (uintptr_t)x->data + (uintptr_t)bytes};
    for (int d = 0; d < x->rank; d++)
        *(x->strides[d] < 0 ? &all.begin : &all.end) += (uintptr_t)(x->strides[d] * (x->shape[d] - 1) * bytes);
    return all;
}

static bool are_the_same_elements(const hd_array *a, const hd_array *b) {
    if (a->data != b->data || a->dtype != b->dtype || !hd_have_one_shape(a, b)) return false;
    for (int d = 0; d < a->rank; d++)
        if (a->shape[d] > 1 && a->strides[d] != b->strides[d]) return false;
    return true;
}

bool hd_overlap(const hd_array *a, const hd_array *b) {
    if (!a->size || !b->size) return false;
    addresses of_a = addresses_of(a), of_b = addresses_of(b);
    return of_a.begin < of_b.end && of_b.begin < of_a.end;
}

bool hd_could_clobber(const hd_array *to, const hd_array *from) {
    return hd_overlap(to, from) && !are_the_same_elements(to, from);
}

bool hd_broadcast_with(layout *all, int rank, const int64_t *shape) {
    int added = rank - all->rank;
    if (added > 0) {
        for (int d = rank - 1; d >= 0; d--) all->shape[d] = d < added ? 1 : all->shape[d - added];
        all->rank = rank;
    }
    int64_t *aligned = all->shape + all->rank - rank;
    for (int d = 0; d < rank; d++) {
        if (aligned[d] == 1) aligned[d] = shape[d];
        if (shape[d] != 1 && shape[d] != aligned[d]) return false;
    }
    return true;
}

hd_array *hd_array_broadcast(const hd_array *x, int rank, const int64_t *shape) {
    if (!hd_is_placed(x) || !hd_check_rank(rank)) return NULL;
    layout wide = {.rank = rank};
    bool fits = x->rank <= rank;
    for (int d = 0; d < rank && fits; d++) {
        int own = d - (rank - x->rank);
        bool is_kept = own >= 0 && x->shape[own] == shape[d];
        fits = is_kept || own < 0 || x->shape[own] == 1;
        wide.shape[d] = shape[d];
        wide.strides[d] = is_kept ? x->strides[own] : 0;
    }
    if (!fits)
        return hd_refuse(HD_ERROR_ARGUMENT, "could not broadcast an array of shape %s to shape %s", SHAPE_OF(x),
                         hd_spell_shape(rank, shape).text);
    hd_array *view = hd_view_of(x, &wide);
    if (view) view->is_read_only = true;
    return view;
}

hd_array *hd_array_permute(const hd_array *x, int rank, const int64_t *axes) {
    if (!hd_is_placed(x) || !hd_check_rank(rank)) return NULL;
    layout turned = {.rank = rank};
    uint64_t taken = 0;
    for (int d = 0; d < rank && rank == x->rank; d++) {
        int64_t axis = axes[d];
        if (!hd_check_axis(&axis, rank)) return NULL;
        taken |= 1ULL << axis;
        turned.shape[d] = x->shape[axis];
        turned.strides[d] = x->strides[axis];
    }
    if (rank == x->rank && __builtin_popcountll(taken) == rank) return hd_view_of(x, &turned);
    return hd_refuse(HD_ERROR_ARGUMENT, "the axes %s do not name each dimension of shape %s once",
                     hd_spell_shape(rank, axes).text, SHAPE_OF(x));
}

hd_array *hd_move_axis(const hd_array *x, int from, int to) {
    if (!x) return NULL;
    int64_t axes[MAX_RANK];
    for (int d = 0, next = 0; d < x->rank; d++) {
        next += next == from;
        axes[d] = d == to ? from : next++;
    }
    return hd_array_permute(x, x->rank, axes);
}

hd_array *hd_head(const hd_array *x, int axis, int64_t extent) {
    if (!x) return NULL;
    layout head = hd_layout_of(x);
    head.shape[axis] = extent;
    return hd_view_of(x, &head);
}

hd_array *hd_array_strided_(const hd_array *x, int rank, const int64_t *shape, const int64_t *strides) {
    layout wanted = {.rank = rank};
    for (int d = 0; d < rank; d++) wanted.shape[d] = shape[d], wanted.strides[d] = strides[d];
    hd_array *view = hd_view_of(x, &wanted);
    if (view) view->is_read_only = true;
    return view;
}

// Fills in an extent of -1.
static bool resolve_shape(const hd_array *x, layout *wanted) {
    int64_t known = 1, *open = NULL;
    for (int64_t *extent = wanted->shape; extent < wanted->shape + wanted->rank; extent++) {
        if (*extent == -1 && !open)
            open = extent;
        else if (*extent < 0 || __builtin_mul_overflow(known, *extent, &known))
            return false;
    }
    if (!open) return known == x->size;
    if (!known || x->size % known) return false;
    *open = x->size / known;
    return true;
}

// From the last dimension on, each new one takes its indices from a run of old ones that has one stride.
static bool find_strides(const hd_array *x, layout *wanted) {
    int64_t left = 1, stride = 1;
    int old = x->rank;
    for (int d = wanted->rank - 1; d >= 0; d--) {
        while (x->size && left % wanted->shape[d]) {
            if (x->shape[--old] == 1) continue;
            if (left == 1) stride = x->strides[old];
            if (x->strides[old] != stride * left) return false;
            left *= x->shape[old];
        }
        wanted->strides[d] = stride;
        if (!x->size) continue;
        stride *= wanted->shape[d];
        left /= wanted->shape[d];
    }
    return true;
}

hd_array *hd_array_reshape(const hd_array *x, int rank, const int64_t *shape, hd_copying copying) {
    if (!hd_is_placed(x) || !hd_check_rank(rank)) return NULL;
    layout wanted = {.rank = rank};
    for (int d = 0; d < rank; d++) wanted.shape[d] = shape[d];
    if (!resolve_shape(x, &wanted))
        return hd_refuse(HD_ERROR_ARGUMENT, "cannot reshape an array of shape %s into shape %s", SHAPE_OF(x),
                         hd_spell_shape(rank, shape).text);
    if (copying != HD_COPY_ALWAYS && find_strides(x, &wanted)) return hd_view_of(x, &wanted);
    if (copying == HD_COPY_NEVER)
        return hd_refuse(HD_ERROR_ARGUMENT,
                         "with its strides, an array of shape %s takes shape %s only by a copy; allow one", SHAPE_OF(x),
                         hd_spell_shape(rank, shape).text);
    HAS_TEMPORARIES;
    return hd_array_reshape(TEMPORARY(hd_array_copy_to(x, x->queue, x->space)), rank, wanted.shape, HD_COPY_NEVER);
}

hd_array *hd_flatten(const hd_array *x) { return x ? hd_array_reshape(x, 1, &x->size, HD_COPY_IF_NEEDED) : NULL; }
