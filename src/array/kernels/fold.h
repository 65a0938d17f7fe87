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
INLINE void OF_FOLD(item_of_)(const fold_job *job) {
    int64_t column = (int64_t)hd_global_id(0), outer = (int64_t)hd_global_id(2);
    chunk_span span = job->is_interleaved ? (chunk_span){(int64_t)hd_global_id(1), job->length} : span_of_item(job);
    int64_t step = job->is_interleaved ? job->chunks : 1, i = span.begin;
    const element *in = (const element *)job->in + outer * job->length * job->inner + column;
    element beside = BESIDE(outer * job->inner + column);
    RESULT result = (RESULT)IDENTITY;
#pragma nounroll
    for (; i + (LOADS - 1) * step < span.end; i += LOADS * step) {
        RESULT terms[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            terms[k] = OF_FOLD(term_of_)(in[(i + k * step) * job->inner], beside, i + k * step);
#pragma unroll
        for (int k = 1; k < LOADS; k++) terms[0] = COMBINE(terms[0], terms[k]);
        result = COMBINE(result, terms[0]);
    }
#pragma nounroll
    for (; i < span.end; i += step) result = COMBINE(result, OF_FOLD(term_of_)(in[i * job->inner], beside, i));
    ((RESULT *)job->out)[chunk_row(job, outer) + column] = result;
}
#endif

HD_KERNEL static void OF_FOLD(hd_array_)(fold_job job) { OF_FOLD(item_of_)(&job); }

#undef FOLD
#undef RESULT
#undef IDENTITY
#undef COMBINE
#undef TERM
#undef BESIDE
