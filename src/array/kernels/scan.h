// The scan of one fold, for folds.c. It takes FOLD and COMBINE as fold.h does.

// The first result of a chunk. Starting from the identity would lose a zero's sign, or spoil a complex infinity.
INLINE element OF_FOLD(start_of_)(const fold_job *job, int64_t outer, int64_t column, element first) {
    if (!hd_global_id(1)) return first;
    return (element)COMBINE(((const element *)job->beside)[chunk_row(job, outer) - job->inner + column], first);
}

#if HD_ARCH_CPU
HD_KERNEL static void OF_FOLD(hd_array_running_)(fold_job job) {
    chunk_span span = span_of_item(&job);
    int64_t first = (int64_t)hd_global_id(0) * CPU_COLUMNS, width = earlier(CPU_COLUMNS, job.inner - first);
    FOR_EACH_OUTER(outer, job) {
        int64_t at = (outer * job.length + span.begin) * job.inner + first, rows = span.end - span.begin;
        const element *in = (const element *)job.in + at;
        element *out = (element *)job.out + at;
        for (int64_t k = 0; k < width; k++) out[k] = OF_FOLD(start_of_)(&job, outer, first + k, in[k]);
        if (job.inner == 1) {
            element running = out[0];
            for (int64_t i = 1; i < rows; i++) out[i] = running = (element)COMBINE(running, in[i]);
            continue;
        }
        for (int64_t i = 1; i < rows; i++)
            for (int64_t k = i * job.inner; k < i * job.inner + width; k++)
                out[k] = (element)COMBINE(out[k - job.inner], in[k]);
    }
}
#else
HD_KERNEL static void OF_FOLD(hd_array_running_)(fold_job job) {
    int64_t column = (int64_t)hd_global_id(0), outer = (int64_t)hd_global_id(2);
    chunk_span span = span_of_item(&job);
    const element *in = (const element *)job.in + outer * job.length * job.inner + column;
    element *out = (element *)job.out + outer * job.length * job.inner + column;
    element running = out[span.begin * job.inner] = OF_FOLD(start_of_)(&job, outer, column, in[span.begin * job.inner]);
    int64_t i = span.begin + 1;
#pragma nounroll
    for (; i + LOADS <= span.end; i += LOADS) {
        element held[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) held[k] = in[(i + k) * job.inner];
#pragma unroll
        for (int k = 0; k < LOADS; k++) out[(i + k) * job.inner] = running = (element)COMBINE(running, held[k]);
    }
#pragma nounroll
    for (; i < span.end; i++) out[i * job.inner] = running = (element)COMBINE(running, in[i * job.inner]);
}
#endif
