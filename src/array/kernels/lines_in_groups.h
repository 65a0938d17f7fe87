// How a stage of fourier.c loads and stores off the CPU. Adjacent items take adjacent elements: of one line where that
// lies along memory, and otherwise of adjacent lines. Then an item keeps to one line, as the lanes divide the group.

enum { LOADS = 8 }; // that an item has under way

INLINE int64_t first_line(const fourier_stage *job) { return (int64_t)hd_group_id(0) << job->lane_bits; }

INLINE uint32_t count_lines(const fourier_stage *job) {
    int64_t left = job->lines - first_line(job);
    return left >> job->lane_bits ? 1U << job->lane_bits : (uint32_t)left;
}

// Of the element that is so far along the group's lines, laid end to end.
INLINE uint32_t place_along(const fourier_stage *job, uint32_t i) {
    uint32_t lane = divide(i, job->by_length);
    return ((i - lane * job->length) << job->lane_bits) + lane;
}

INLINE void load_lines(const fourier_stage *job, number *to) {
    uint32_t own = (uint32_t)hd_local_id(0), items = (uint32_t)hd_local_size(0);
    uint32_t lane = own & ((1U << job->lane_bits) - 1), end = job->length * count_lines(job);
    int64_t in = first_line(job) * job->length + own, step = items;
    if (job->span != 1) {
        end = lane < count_lines(job) ? job->length << job->lane_bits : 0;
        in = line_at(job, first_line(job) + lane).in + (own >> job->lane_bits) * job->span;
        step = (items >> job->lane_bits) * job->span;
    }
    _Pragma("nounroll") for (uint32_t first = own; first < end; first += LOADS * items, in += LOADS * step) {
        number held[LOADS] = {0};
        UNROLLED for (uint32_t k = 0; k < LOADS; k++) {
            if (first + k * items >= end) continue;
            if (job->has_real_input)
                held[k].re = ((const real *)job->in)[in + k * step];
            else
                held[k] = ((const number *)job->in)[in + k * step];
        }
        UNROLLED for (uint32_t k = 0; k < LOADS; k++) {
            uint32_t i = first + k * items;
            if (i >= end) continue;
            AT(to, job->span == 1 ? place_along(job, i) : i) =
                (number){held[k].re, job->conjugates_input ? -held[k].im : held[k].im};
        }
    }
}

INLINE number finished(const fourier_stage *job, number x, uint64_t twiddle) {
    if (!job->fine) return with_scales(job, x);
    number fine = look_up(job->fine, twiddle & ((1ULL << job->fine_bits) - 1));
    return product_of(x, product_of(fine, look_up(job->coarse, twiddle >> job->fine_bits)));
}

INLINE void store_lines(const fourier_stage *job, const number *from) {
    if (job->stride == 1) {
        number *out = (number *)job->out + first_line(job) * job->length;
        int64_t first = job->fine ? first_line(job) % job->span : 0;
        FOR_SHARE_OF(i, job->length * count_lines(job)) {
            uint32_t lane = divide(i, job->by_length);
            int64_t within = job->fine ? first + lane : 0;
            if (within >= job->span) within %= job->span;
            out[i] = finished(job, AT(from, place_along(job, i)), (uint64_t)within * (i - lane * job->length));
        }
        return;
    }
    uint32_t lane = (uint32_t)hd_local_id(0) & ((1U << job->lane_bits) - 1);
    if (lane >= count_lines(job)) return;
    line own = line_at(job, first_line(job) + lane);
    FOR_SHARE_OF(i, job->length << job->lane_bits) {
        int64_t k = i >> job->lane_bits;
        ((number *)job->out)[own.out + k * job->stride] = finished(job, AT(from, i), (uint64_t)(own.twiddle * k));
    }
}
