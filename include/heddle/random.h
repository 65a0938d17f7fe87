/** @file
 * Random numbers for kernels and the host. heddle.h does not include this, since it brings in <math.h>.
 *
 * The generator is Philox4x32-10, of Salmon, Moraes, Dror and Shaw. It is not for cryptography.
 */
#ifndef HEDDLE_RANDOM_H
#define HEDDLE_RANDOM_H

#ifdef HD_NO_EXTRA_MATH
#error "heddle/random.h needs sinpi and cospi, which HD_NO_EXTRA_MATH hides; use it in a file without that macro"
#endif

#include "extra_math.h"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Only once it is inlined does a generator live in registers, and its tests of the position fold away. */
#ifdef HD_DEVICE_PASS
#define HD_RANDOM_INLINE_ static inline __attribute__((__always_inline__))
#else
#define HD_RANDOM_INLINE_ static inline
#endif

/** A counter of Philox, or its result. */
typedef struct hd_philox_block {
    uint32_t words[4]; /**< The least significant first. */
} hd_philox_block;

/** Philox4x32-10. The key's low half is its first word. */
HD_RANDOM_INLINE_ hd_philox_block hd_philox(hd_philox_block counter, uint64_t key) {
    uint32_t first_key = (uint32_t)key, second_key = (uint32_t)(key >> 32);
#ifdef HD_DEVICE_PASS
#pragma unroll
#endif
    for (int turn = 0; turn < 10; turn++) {
        uint64_t first = (uint64_t)0xd2511f53U * counter.words[0], second = (uint64_t)0xcd9e8d57U * counter.words[2];
        counter.words[0] = (uint32_t)(second >> 32) ^ counter.words[1] ^ first_key;
        counter.words[1] = (uint32_t)second;
        counter.words[2] = (uint32_t)(first >> 32) ^ counter.words[3] ^ second_key;
        counter.words[3] = (uint32_t)first;
        first_key += 0x9e3779b9U;
        second_key += 0xbb67ae85U;
    }
    return counter;
}

/** A place in a stream of 32-bit words. A copy goes on as the original would. The members are private. */
typedef struct hd_random {
    uint64_t seed_, stream_, position_;
    hd_philox_block ahead_; /* the rest of the block, moved to the front: a variable index would put it in memory */
    uint64_t spare_double_; /* as bits, so that a kernel in float needs no double */
    float spare_float_;
    bool has_spare_double_, has_spare_float_;
} hd_random;

HD_RANDOM_INLINE_ void hd_random_fill_(hd_random *generator) {
    uint64_t block = generator->position_ / 4, stream = generator->stream_;
    hd_philox_block counter = {{(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
    generator->ahead_ = hd_philox(counter, generator->seed_);
}

HD_RANDOM_INLINE_ void hd_random_shift_(hd_random *generator) {
    generator->ahead_.words[0] = generator->ahead_.words[1];
    generator->ahead_.words[1] = generator->ahead_.words[2];
    generator->ahead_.words[2] = generator->ahead_.words[3];
}

/** A generator at a position, which counts words. Each seed has 2^64 streams of 2^64 words. */
HD_RANDOM_INLINE_ hd_random hd_random_at(uint64_t seed, uint64_t stream, uint64_t position) {
    hd_random generator = {seed, stream, position, {{0, 0, 0, 0}}, 0, 0, false, false};
    hd_random_fill_(&generator);
    if (position & 1) hd_random_shift_(&generator);
    if (position & 2) {
        hd_random_shift_(&generator);
        hd_random_shift_(&generator);
    }
    return generator;
}

/** The next word. */
HD_RANDOM_INLINE_ uint32_t hd_random_bits(hd_random *generator) {
    uint32_t bits = generator->ahead_.words[0];
    hd_random_shift_(generator);
    if (++generator->position_ % 4 == 0) hd_random_fill_(generator);
    return bits;
}

/** Uniform in (0, 1), from one word: an odd multiple of 2^-24. */
HD_RANDOM_INLINE_ float hd_random_uniformf(hd_random *generator) {
    uint32_t bits = 0x3f800000U | hd_random_bits(generator) >> 9;
    float one_to_two;
    memcpy(&one_to_two, &bits, sizeof bits);
    return one_to_two - 0.99999994F; /* 1 - 2^-24 */
}

/** Uniform in (0, 1), from two words: an odd multiple of 2^-53. */
HD_RANDOM_INLINE_ double hd_random_uniform(hd_random *generator) {
    uint64_t high = hd_random_bits(generator), low = hd_random_bits(generator);
    uint64_t bits = 0x3ff0000000000000U | (high << 32 | low) >> 12;
    double one_to_two;
    memcpy(&one_to_two, &bits, sizeof bits);
    return one_to_two - 0.99999999999999989; /* 1 - 2^-53 */
}

/* Box and Muller's transform. No product feeds a sum, so contraction changes nothing. An approximate logarithm may have
 * the wrong sign near 1, hence the fabs.
 */

/** Standard normal, within 6.67 of zero. Every other call takes two words, and leaves a spare for the next. */
HD_RANDOM_INLINE_ float hd_random_normalf(hd_random *generator) {
    generator->has_spare_float_ = !generator->has_spare_float_;
    if (!generator->has_spare_float_) return generator->spare_float_;
    /* All 32 bits make the tails longer. The factor is the float below 2^-32, so that the product is below 1. */
    float tail = (float)(hd_random_bits(generator) | 1) * 2.3283063e-10F;
    float radius = sqrtf(2 * fabsf(logf(tail))), half_turns = 2 * hd_random_uniformf(generator);
    generator->spare_float_ = radius * sinpif(half_turns);
    return radius * cospif(half_turns);
}

/** Standard normal, within 8.58 of zero. Every other call takes four words, and leaves a spare for the next. */
HD_RANDOM_INLINE_ double hd_random_normal(hd_random *generator) {
    double spare;
    generator->has_spare_double_ = !generator->has_spare_double_;
    if (!generator->has_spare_double_) {
        memcpy(&spare, &generator->spare_double_, sizeof spare);
        return spare;
    }
    double radius = sqrt(2 * fabs(log(hd_random_uniform(generator))));
    double half_turns = 2 * hd_random_uniform(generator);
    spare = radius * sinpi(half_turns);
    memcpy(&generator->spare_double_, &spare, sizeof spare);
    return radius * cospi(half_turns);
}

#endif
