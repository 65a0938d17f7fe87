// The steps of a round that read keys.
#include "serial.h"

enum { LINE_BYTES = 64 };

INLINE digit_field bucket_field(key_survey found) {
    return (digit_field){(unsigned)hd_max(bit_length(found.differing), BUCKET_BITS) - BUCKET_BITS, BUCKETS - 1};
}

// With the key before it, so that the pieces' surveys add up to the segment's.
INLINE void survey_piece(const bucket_round *round, run_arrays in, bucket_piece *piece) {
    size_t begin = piece->begin - (piece->begin > round->segments[piece->segment].starts[0]);
    piece->survey = survey(in.keys, begin, piece->end, round->job.kind);
}

INLINE void count_piece(const bucket_round *round, run_arrays in, bucket_piece *piece) {
    key_survey found = survey_of_segment(round, &round->segments[piece->segment]);
    if (!found.is_unsorted) return;
    uint32_t counts[BUCKETS];
    count_digits(in.keys, piece->begin, piece->end, round->job.kind, bucket_field(found), counts);
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) piece->places[bucket] = counts[bucket];
}

// No processor follows this many streams by itself.
INLINE void fetch_next_line(const void *array, size_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)array + offset + LINE_BYTES), 1);
}

INLINE void split_piece(const bucket_round *round, run_arrays in, bucket_piece *piece) {
    key_survey found = round->segments[piece->segment].survey;
    if (!found.is_unsorted) {
        if (round->number % 2) bring_home(&round->job, piece->begin, piece->end);
        return;
    }
    digit_field field = bucket_field(found);
    unsigned bytes = in.value_bytes;
    size_t begin = piece->begin, end = piece->end;
    key_kind kind = round->job.kind;
    FOR_EACH_DIGIT(in.keys, begin, end, kind, field, {
        size_t place = piece->places[digit]++;
        in.other_keys[place] = key;
        fetch_next_line(in.other_keys, place * sizeof key);
        if (!bytes) continue;
        store_value(in.other_values, bytes, place, load_value(in.values, bytes, i));
        fetch_next_line(in.other_values, place * bytes);
    })
}

INLINE size_t take_task(const bucket_round *round, bucket_step step) {
    return hd_atomic_add(&round->plan->tasks_taken[step], 1);
}

INLINE sort_arrays row_of(const sort_job *job, sort_arrays first, size_t row) {
    return (sort_arrays){(sort_key *)first.keys + row * job->count,
                         (void *)((uintptr_t)first.values + row * job->count * job->value_bytes)};
}

// Keys that fit one piece have no plan: each row of them is a short bucket at home.
INLINE void finish_buckets(const bucket_round *round) {
    sort_job job = round->job;
    bool is_whole = job.count <= round->piece_keys;
    size_t item = hd_global_id(0), share = hd_divide_up(round->rows, hd_global_size(0));
    for (size_t row = item * share;; row++) {
        size_t begin = 0, end = job.count;
        if (is_whole) {
            if (row >= hd_min((item + 1) * share, round->rows)) return;
            job.home = row_of(&job, round->job.home, row);
            job.spare = row_of(&job, round->job.spare, item);
        } else {
            size_t task = take_task(round, FINISH);
            if (task >= round->plan->segments * BUCKETS) return;
            const bucket_segment *segment = &round->segments[task / BUCKETS];
            if (!segment->survey.is_unsorted) continue;
            begin = segment->starts[task % BUCKETS], end = segment->starts[task % BUCKETS + 1];
        }
        if (end - begin <= round->piece_keys) sort_serially(&job, begin, end, !is_whole && round->number % 2 == 0);
    }
}

HD_KERNEL static void OF_WIDTH(hd_buckets_step)(bucket_round round, bucket_step step) {
    if (!ON_CPU) return;
    if (step == FINISH) return finish_buckets(&round);
    run_arrays in = arrays_of(&round.job, round.number % 2);
    for (size_t task; (task = take_task(&round, step)) < round.plan->pieces;) {
        if (step == SURVEY) survey_piece(&round, in, &round.pieces[task]);
        if (step == COUNT) count_piece(&round, in, &round.pieces[task]);
        if (step == SPLIT) split_piece(&round, in, &round.pieces[task]);
    }
}

bucket_kernel *const OF_WIDTH(hd_buckets) = OF_WIDTH(hd_buckets_step);
