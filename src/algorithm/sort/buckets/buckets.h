// A radix sort for the CPU, from the highest digit, so that most of the work stays in a core's cache.
//
// In each round, all threads split the segments that are too long for one. A segment is cut into pieces for that, and
// goes into buckets by the highest 8 bits in which its keys differ. One thread then sorts each short bucket; the long
// ones are the next round's segments. The host queues as many rounds as any keys can need, and the spare ones find no
// work.
#pragma once

#include "algorithm/sort/job.h"

enum { BUCKET_BITS = 8, BUCKETS = 1 << BUCKET_BITS };

typedef struct {
    uint64_t differing; // the bits in which ordinals differ
    bool is_unsorted;
} key_survey;

typedef struct {
    size_t first_piece, pieces;
    key_survey survey;
    size_t starts[BUCKETS + 1]; // of its buckets. The first and the last bound it from the outset
} bucket_segment;

typedef struct {
    size_t begin, end, segment;
    key_survey survey;
    size_t places[BUCKETS]; // first its count of each bucket, then where those keys go
} bucket_piece;

typedef enum { SURVEY, COUNT, SPLIT, FINISH, BUCKET_STEPS } bucket_step;

typedef struct {
    size_t segments, pieces;
    size_t tasks_taken[BUCKET_STEPS];
} bucket_plan;

typedef struct {
    sort_job job;
    size_t piece_keys; // also the most of a short bucket
    unsigned number;   // the segments of an odd round lie in the spare arrays
    bucket_plan *plan;
    bucket_segment *segments, *last_segments;
    bucket_piece *pieces;
    size_t rows; // of `job.count` keys each, where those fit one piece. Each item has the spare room of one
} bucket_round;

typedef void bucket_kernel(bucket_round round, bucket_step step);

// An item for each thread, which takes tasks until none is left.
extern bucket_kernel *const hd_buckets_8, *const hd_buckets_16, *const hd_buckets_32, *const hd_buckets_64;

INLINE unsigned bit_length(uint64_t number) { return number ? 64 - (unsigned)__builtin_clzll(number) : 0; }

INLINE key_survey survey_of_segment(const bucket_round *round, const bucket_segment *segment) {
    key_survey all = {0};
    for (size_t i = 0; i < segment->pieces; i++) {
        key_survey part = round->pieces[segment->first_piece + i].survey;
        all.differing |= part.differing;
        all.is_unsorted |= part.is_unsorted;
    }
    return all;
}
