#include "buckets.h"

enum { PIECES_OF_THREAD = 4, FEWEST_PIECE_KEYS = 8192 };

// One thread's sort counts in 32 bits.
#define MOST_PIECE_KEYS ((size_t)1 << 31)

static size_t piece_keys(const hd_device_info *device, size_t count) {
    size_t share = hd_divide_up(count, (size_t)PIECES_OF_THREAD * device->compute_units);
    return hd_min(hd_max(share, FEWEST_PIECE_KEYS), MOST_PIECE_KEYS);
}

// Each is longer than a piece, and has at most one piece that is not whole.
static size_t most_segments(const hd_device_info *device, size_t count) { return count / piece_keys(device, count); }

static size_t table_bytes(const hd_device_info *device, const sort_job *job) {
    return sizeof(bucket_plan) +
           most_segments(device, job->count) * 2 * (sizeof(bucket_segment) + sizeof(bucket_piece));
}

INLINE void add_segment(const bucket_round *round, bucket_plan *plan, size_t begin, size_t end) {
    bucket_segment *segment = &round->segments[plan->segments];
    segment->first_piece = plan->pieces;
    segment->starts[0] = begin, segment->starts[BUCKETS] = end;
    for (; begin < end; begin += round->piece_keys) {
        bucket_piece *piece = &round->pieces[plan->pieces++];
        piece->begin = begin, piece->end = hd_min(begin + round->piece_keys, end), piece->segment = plan->segments;
    }
    segment->pieces = plan->pieces - segment->first_piece;
    plan->segments++;
}

HD_KERNEL static void hd_buckets_plan(bucket_round round) {
    if (!ON_CPU) return;
    bucket_plan plan = {0};
    if (round.number == 0) add_segment(&round, &plan, 0, round.job.count);
    for (size_t i = 0; round.number && i < round.plan->segments; i++) {
        const bucket_segment *last = &round.last_segments[i];
        for (const size_t *start = last->starts; last->survey.is_unsorted && start < last->starts + BUCKETS; start++)
            if (start[1] - start[0] > round.piece_keys) add_segment(&round, &plan, start[0], start[1]);
    }
    *round.plan = plan;
}

// An item for each segment that there may be.
HD_KERNEL static void hd_buckets_place(bucket_round round) {
    if (!ON_CPU) return;
    if (hd_global_id(0) >= round.plan->segments) return;
    bucket_segment *segment = &round.segments[hd_global_id(0)];
    segment->survey = survey_of_segment(&round, segment);
    if (!segment->survey.is_unsorted) return;
    bucket_piece *pieces = &round.pieces[segment->first_piece];
    for (size_t bucket = 0, place = segment->starts[0]; bucket < BUCKETS; bucket++) {
        segment->starts[bucket] = place;
        for (size_t i = 0; i < segment->pieces; i++) {
            size_t count = pieces[i].places[bucket];
            pieces[i].places[bucket] = place;
            place += count;
        }
    }
}

static hd_status run_round(hd_queue *queue, bucket_kernel *kernel, bucket_round round, size_t segments) {
    hd_shape threads = hd_range(hd_min(hd_queue_device(queue)->compute_units, segments + 1));
    TRY(hd_launch(queue, hd_range(1), hd_buckets_plan, round));
    TRY(hd_launch(queue, threads, kernel, round, SURVEY));
    TRY(hd_launch(queue, threads, kernel, round, COUNT));
    TRY(hd_launch(queue, hd_range(segments), hd_buckets_place, round));
    TRY(hd_launch(queue, threads, kernel, round, SPLIT));
    return hd_launch(queue, threads, kernel, round, FINISH);
}

static bucket_kernel *kernel_for(const sort_job *job) {
    bucket_kernel *const kernels[] = {
        [1] = hd_buckets_8, [2] = hd_buckets_16, [4] = hd_buckets_32, [8] = hd_buckets_64};
    return kernels[job->key_bytes];
}

hd_status hd_sort_rows_serially(hd_queue *queue, const sort_job *job, size_t rows, size_t items) {
    return hd_launch(queue, hd_range(items), kernel_for(job), ((bucket_round){*job, job->count, .rows = rows}), FINISH);
}

static hd_status run(hd_queue *queue, const sort_job *job, void *tables) {
    const hd_device_info *device = hd_queue_device(queue);
    bucket_round round = {*job, piece_keys(device, job->count), .plan = tables};
    if (job->count <= round.piece_keys) return hd_sort_rows_serially(queue, job, 1, 1);

    size_t segments = most_segments(device, job->count);
    bucket_segment *lists = (bucket_segment *)(round.plan + 1);
    round.pieces = (bucket_piece *)(lists + 2 * segments);

    // After a round for each byte, the keys of a segment are equal. The last round only brings those home.
    for (; round.number <= job->key_bytes; round.number++) {
        round.segments = lists + round.number % 2 * segments;
        round.last_segments = lists + (round.number + 1) % 2 * segments;
        TRY(run_round(queue, kernel_for(job), round, segments));
    }
    return HD_OK;
}

const sort_method hd_sort_by_buckets = {table_bytes, run};
