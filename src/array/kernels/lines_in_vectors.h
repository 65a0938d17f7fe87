// How a stage of fourier.c loads and stores on the CPU: one line for each lane of a vector.

typedef real interleaved __attribute__((ext_vector_type(2 * LANES), aligned(sizeof(real))));

// Lanes past the last line repeat it, and so store the same values again. The usual cases save a division for each.
INLINE void find_lines(const fourier_stage *job, line lines[LANES]) {
    int64_t first = (int64_t)hd_group_id(0) * LANES, last = first + LANES - 1;
    line low = line_at(job, first), high = line_at(job, last);
    bool are_even =
        last < job->lines && high.in - low.in == LANES - 1 && (job->stride == 1 || high.twiddle == low.twiddle);
    line step = {1, job->stride == 1 ? job->length : 1, job->stride == 1 && job->span > 1};
    for (int lane = 0; lane < LANES; lane++)
        lines[lane] = are_even ? (line){low.in + lane, low.out + lane * step.out, low.twiddle + lane * step.twiddle}
                               : line_at(job, first + lane < job->lines ? first + lane : job->lines - 1);
}

// An element is moved as one word, and its parts are sorted in registers.
typedef real pair __attribute__((ext_vector_type(2), aligned(sizeof(real))));
#define SPLIT(both) ((number){(both).even, (both).odd})
#define GATHER(table, index)                                                                            \
    ({                                                                                                  \
        pair held_[LANES];                                                                              \
        interleaved both_;                                                                              \
        UNROLLED for (int lane = 0; lane < LANES; lane++) held_[lane] = ((const pair *)(table))[index]; \
        memcpy(&both_, held_, sizeof both_);                                                            \
        SPLIT(both_);                                                                                   \
    })

INLINE void load_lines(const fourier_stage *job, number *to) {
    line lines[LANES];
    find_lines(job, lines);
    if (job->has_real_input) {
        FOR_SHARE_OF(k, job->length) {
            part x = 0;
            UNROLLED for (int lane = 0; lane < LANES; lane++) x[lane] =
                ((const real *)job->in)[lines[lane].in + k * job->span];
            to[k] = (number){x, 0};
        }
        return;
    }
    bool are_adjacent = true;
    for (int lane = 1; lane < LANES; lane++) are_adjacent &= lines[lane].in == lines[0].in + lane;
    real sign = job->conjugates_input ? -1 : 1;
    FOR_SHARE_OF(k, job->length) {
        const pair *in = (const pair *)job->in + k * job->span;
        number x = are_adjacent ? SPLIT(*(const interleaved *)(in + lines[0].in)) : GATHER(in, lines[lane].in);
        to[k] = (number){x.re, x.im * sign};
    }
}

INLINE number twiddles_of(const fourier_stage *job, const line lines[LANES], bool is_shared, int64_t k) {
    int64_t mask = ((int64_t)1 << job->fine_bits) - 1;
    if (is_shared)
        return product_of(look_up(job->fine, (uint64_t)(lines[0].twiddle * k & mask)),
                          look_up(job->coarse, (uint64_t)(lines[0].twiddle * k >> job->fine_bits)));
    return product_of(GATHER(job->fine, lines[lane].twiddle * k & mask),
                      GATHER(job->coarse, lines[lane].twiddle * k >> job->fine_bits));
}

INLINE void store_lines(const fourier_stage *job, const number *from) {
    line lines[LANES];
    find_lines(job, lines);
    bool are_adjacent = true, is_shared = true;
    for (int lane = 1; lane < LANES; lane++) {
        are_adjacent &= lines[lane].out == lines[0].out + lane;
        is_shared &= lines[lane].twiddle == lines[0].twiddle;
    }
    FOR_SHARE_OF(k, job->length) {
        number x = job->fine ? product_of(from[k], twiddles_of(job, lines, is_shared, k)) : with_scales(job, from[k]);
        interleaved both = 0;
        both.even = x.re;
        both.odd = x.im;
        pair *out = (pair *)job->out + k * job->stride;
        if (are_adjacent) {
            *(interleaved *)(out + lines[0].out) = both;
            continue;
        }
        UNROLLED for (int lane = 0; lane < LANES; lane++) out[lines[lane].out] =
            (pair){both[2 * lane], both[2 * lane + 1]};
    }
}
