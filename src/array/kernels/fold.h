// One fold's kernel, for folds.c. That defines its name FOLD, its RESULT type, and its IDENTITY and COMBINE. A fold
// that compares with the job's `beside` also defines the TERM of an element.

#ifdef TERM
#define BESIDE(at) (((const element *)job->beside)[at])
#else
#define BESIDE(at) ((void)(at), 0)
#endif

INLINE RESULT OF_FOLD(term_of_)(element x, element beside, int64_t i) {
    (void)beside, (void)i;
#ifdef TERM
    return TERM(x, beside, i);
#else
    return (RESULT)x;
#endif
}

#if HD_ARCH_CPU
INLINE RESULT OF_FOLD(run_of_)(const element *in, element beside, chunk_span span) {
    enum { LANES = sizeof(RESULT) == 1 ? 64 : 32 };
    RESULT result = (RESULT)IDENTITY;
    int64_t i = span.begin;
    if (span.end - i >= LANES) {
        RESULT lanes[LANES];
#pragma unroll
        for (int k = 0; k < LANES; k++) lanes[k] = result;
#pragma clang loop unroll(disable) vectorize(disable)
        for (; i + LANES <= span.end; i += LANES) {
#pragma unroll
            for (int k = 0; k < LANES; k++) lanes[k] = COMBINE(lanes[k], OF_FOLD(term_of_)(in[i + k], beside, i + k));
        }
#pragma unroll
        for (int half = LANES / 2; half; half /= 2) {
#pragma unroll
            for (int k = 0; k < half; k++) lanes[k] = COMBINE(lanes[k], lanes[k + half]);
        }
        result = lanes[0];
    }
#pragma clang loop unroll(disable) vectorize(disable)
    for (; i < span.end; i++) result = COMBINE(result, OF_FOLD(term_of_)(in[i], beside, i));
    return result;
}

INLINE void OF_FOLD(columns_of_)(const fold_job *job, int64_t outer, RESULT *out) {
    int64_t first = (int64_t)hd_global_id(0) * CPU_COLUMNS, width = earlier(CPU_COLUMNS, job->inner - first);
    const element *in = (const element *)job->in + outer * job->length * job->inner + first;
    chunk_span span = span_of_item(job);
    RESULT columns[CPU_COLUMNS];
    for (int64_t k = 0; k < width; k++) columns[k] = (RESULT)IDENTITY;
    for (int64_t i = span.begin; i < span.end; i++) {
        for (int64_t k = 0; k < width; k++) {
            RESULT term = OF_FOLD(term_of_)(in[i * job->inner + k], BESIDE(outer * job->inner + first + k), i);
            columns[k] = COMBINE(columns[k], term);
        }
    }
    for (int64_t k = 0; k < width; k++) out[first + k] = columns[k];
}

INLINE void OF_FOLD(item_of_)(const fold_job *job) {
    FOR_EACH_OUTER(outer, *job) {
        RESULT *out = (RESULT *)job->out + chunk_row(job, outer);
        if (job->inner == 1)
            *out = OF_FOLD(run_of_)((const element *)job->in + outer * job->length, BESIDE(outer), span_of_item(job));
        else
            OF_FOLD(columns_of_)(job, outer, out);
    }
}
#else
// Of the next `count` elements, whose loads are all under way before the first is used.
INLINE RESULT OF_FOLD(batch_of_)(lane_walk *walk, int count) {
    RESULT terms[LOADS];
#pragma unroll
    for (int k = 0; k < count; k++, walk->next += walk->step, walk->index += walk->lanes)
        terms[k] = OF_FOLD(term_of_)(*walk->next, walk->beside, walk->index);
#pragma unroll
    for (int k = 1; k < count; k++) terms[0] = COMBINE(terms[0], terms[k]);
    return terms[0];
}

INLINE RESULT OF_FOLD(lane_of_)(lane_walk walk, int count) {
    RESULT result = (RESULT)IDENTITY;
#pragma nounroll
    for (int batches = count / LOADS; batches > 0; batches--)
        result = COMBINE(result, OF_FOLD(batch_of_)(&walk, LOADS));
    if (count & LOADS / 2) result = COMBINE(result, OF_FOLD(batch_of_)(&walk, LOADS / 2));
    if (count & LOADS / 4) result = COMBINE(result, OF_FOLD(batch_of_)(&walk, LOADS / 4));
    if (count & LOADS / 8) result = COMBINE(result, OF_FOLD(batch_of_)(&walk, 1));
    return result;
}

INLINE void OF_FOLD(item_of_)(const fold_job *job) {
    HD_LOCAL RESULT parts[MOST_FOLD_ITEMS];
    int item = (int)hd_local_id(0), lanes = 1 << job->lane_bits, row_bits = job->column_bits + job->lane_bits;
    int lane = item >> job->column_bits & (lanes - 1);
    int64_t column = (int64_t)hd_group_id(0) << job->column_bits | (item & ((1 << job->column_bits) - 1));
    int64_t outer = (int64_t)hd_group_id(2) * ((int)hd_local_size(0) >> row_bits) + (item >> row_bits);
    bool is_inside = column < job->inner && outer < job->outer;
    RESULT result = (RESULT)IDENTITY;
    if (is_inside) {
        chunk_span span = span_of_item(job);
        int64_t first = span.begin + lane;
        lane_walk walk = {(const element *)job->in + (outer * job->length + first) * job->inner + column,
                          job->inner << job->lane_bits, first, lanes, BESIDE(outer * job->inner + column)};
        result = OF_FOLD(lane_of_)(walk, ((int)(span.end - first) + lanes - 1) >> job->lane_bits);
    }
#pragma nounroll
    for (int half = lanes / 2; half; half /= 2) {
        if (lane >= half && lane < 2 * half) parts[item] = result;
        hd_barrier();
        if (lane < half) result = COMBINE(result, parts[item + (half << job->column_bits)]);
    }
    if (is_inside && !lane) ((RESULT *)job->out)[chunk_row(job, outer) + column] = result;
}
#endif

HD_KERNEL static void OF_FOLD(hd_array_)(fold_job job) { OF_FOLD(item_of_)(&job); }

#undef FOLD
#undef RESULT
#undef IDENTITY
#undef COMBINE
#undef TERM
#undef BESIDE
