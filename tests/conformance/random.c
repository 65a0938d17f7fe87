// heddle/random.h. Each statistical check fails by chance for fewer than one seed in 10^7.
#include "same_as_host.h"

#include <float.h>
#include <heddle/random.h>

typedef struct {
    hd_philox_block counter;
    uint32_t key[2];
    hd_philox_block result;
} known_answer;

HD_KERNEL static void answer(known_answer *questions) {
    known_answer *own = &questions[hd_global_id(0)];
    own->result = hd_philox(own->counter, (uint64_t)own->key[1] << 32 | own->key[0]);
}

// The "philox4x32 10" lines of kat_vectors in Random123 1.14.0, by D. E. Shaw Research.
TEST(philox_gives_the_published_answers) {
    static const known_answer published[] = {
        {{{0, 0, 0, 0}}, {0, 0}, {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}},
        {{{~0U, ~0U, ~0U, ~0U}}, {~0U, ~0U}, {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}},
        {{{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}},
         {0xa4093822, 0x299f31d0},
         {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}},
    };
    enum { COUNT = 100 }; // enough for whole vectors
    known_answer *given = allocate_zeros(HD_SHARED, COUNT * sizeof *given);
    for (size_t i = 0; i < COUNT; i++) {
        given[i] = published[i % COUNT_OF(published)];
        given[i].result = (hd_philox_block){{0}};
    }
    hd_launch(queue, hd_range(COUNT), answer, given);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++)
        assert_memory_equal(&given[i], &published[i % COUNT_OF(published)], sizeof *given);
}

// The streams as docs/random.md defines them, with no generator.

typedef struct {
    uint64_t seed, stream, position;
} place;

static uint32_t word_at(place start, uint64_t offset) {
    uint64_t position = start.position + offset, block = position / 4;
    hd_philox_block counter = {{block, block >> 32, start.stream, start.stream >> 32}};
    return hd_philox(counter, start.seed).words[position % 4];
}

static double float_at(place start, uint64_t offset) { return (word_at(start, offset) >> 8 | 1) * 0x1p-24; }

static double double_at(place start, uint64_t offset) {
    return (double)(((uint64_t)word_at(start, offset) << 32 | word_at(start, offset + 1)) >> 11 | 1) * 0x1p-53;
}

static long double box_muller(long double tail, long double turns, bool is_second) {
    long double angle = 2 * acosl(-1) * turns;
    return sqrtl(-2 * logl(tail)) * (is_second ? sinl(angle) : cosl(angle));
}

static long double normal_float_at(place start, uint64_t offset, bool is_second) {
    float tail = (float)(word_at(start, offset) | 1) * 0x1.fffffep-33F;
    return box_muller(tail, float_at(start, offset + 1), is_second);
}

static long double normal_double_at(place start, uint64_t offset, bool is_second) {
    return box_muller(double_at(start, offset), double_at(start, offset + 2), is_second);
}

// The term in LDBL_EPSILON is the reference's own error near a zero of the sine or cosine.
static void check_near(long double given, long double expected, long double epsilon) {
    if (!(fabsl(given - expected) <= 4 * epsilon * fabsl(expected) + 64 * LDBL_EPSILON))
        fail_msg("%La is not %La", given, expected);
}

// Often just before a carry into the counter's second word, or the end of the stream.
static place awkward_place(size_t i) {
    const uint64_t positions[] = {awkward_bits(i, 3), ((uint64_t)1 << 34) - i % 23, -(uint64_t)(i % 23)};
    return (place){awkward_bits(i, 1), awkward_bits(i, 2), positions[i % 3]};
}

typedef enum { BITS, UNIFORM_FLOAT, UNIFORM_DOUBLE, NORMAL_FLOAT, NORMAL_DOUBLE, CALLS } call;
enum { SCRIPTS = 500, SCRIPT_LENGTH = 24 };

typedef struct {
    hd_random generator;
    call calls[SCRIPT_LENGTH];
    double results[SCRIPT_LENGTH];
} script;

static double draw(hd_random *generator, call which) {
    switch (which) {
    case BITS: return hd_random_bits(generator);
    case UNIFORM_FLOAT: return hd_random_uniformf(generator);
    case UNIFORM_DOUBLE: return hd_random_uniform(generator);
    case NORMAL_FLOAT: return hd_random_normalf(generator);
    default: return hd_random_normal(generator);
    }
}

static void play(script *own, int from, int to) {
    hd_random generator = own->generator;
    for (int k = from; k < to; k++) own->results[k] = draw(&generator, own->calls[k]);
    own->generator = generator;
}

HD_KERNEL static void play_all(script *scripts, int from, int to) { play(&scripts[hd_global_id(0)], from, to); }

static void check_script(const script *played, place start) {
    uint64_t offset = 0;
    long double spare_float = NAN, spare_double = NAN;
    for (int k = 0; k < SCRIPT_LENGTH; k++) {
        double result = played->results[k];
        bool is_spare = !isnan(played->calls[k] == NORMAL_FLOAT ? spare_float : spare_double);
        switch (played->calls[k]) {
        case BITS: assert_true(result == word_at(start, offset++)); break;
        case UNIFORM_FLOAT: assert_true(result == float_at(start, offset++)); break;
        case UNIFORM_DOUBLE:
            assert_true(result == double_at(start, offset));
            offset += 2;
            break;
        case NORMAL_FLOAT:
            check_near(result, is_spare ? spare_float : normal_float_at(start, offset, false), FLT_EPSILON);
            spare_float = is_spare ? NAN : normal_float_at(start, offset, true);
            offset += is_spare ? 0 : 2;
            break;
        default:
            check_near(result, is_spare ? spare_double : normal_double_at(start, offset, false), DBL_EPSILON);
            spare_double = is_spare ? NAN : normal_double_at(start, offset, true);
            offset += is_spare ? 0 : 4;
        }
    }
}

// A generator also passes between the host and the device, with its spares.
TEST(any_order_of_draws_follows_the_definition) {
    script *scripts = allocate_zeros(HD_SHARED, SCRIPTS * sizeof *scripts);
    for (size_t i = 0; i < SCRIPTS; i++) {
        place start = awkward_place(i);
        scripts[i].generator = hd_random_at(start.seed, start.stream, start.position);
        for (int k = 0; k < SCRIPT_LENGTH; k++) scripts[i].calls[k] = (call)random_below(CALLS);
        play(&scripts[i], 0, 4);
    }
    hd_launch(queue, hd_range(SCRIPTS), play_all, scripts, 4, SCRIPT_LENGTH - 4);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < SCRIPTS; i++) {
        play(&scripts[i], SCRIPT_LENGTH - 4, SCRIPT_LENGTH);
        check_script(&scripts[i], awkward_place(i));
    }
}

// Straight code, which the CPU vectorises.
static int64_t random_words_and_uniforms(size_t i) {
    hd_random generator = hd_random_at(awkward_bits(i, 1), awkward_bits(i, 2), awkward_bits(i, 3));
    uint64_t sum = hd_random_bits(&generator);
    sum = mix(sum, (uint64_t)(hd_random_uniformf(&generator) * 0x1p24F));
    return (int64_t)mix(sum, (uint64_t)(hd_random_uniform(&generator) * 0x1p53));
}
SAME_AS_HOST(random_words_and_uniforms)

HD_KERNEL static void draw_once_each(const hd_random *generators, call which, double *out) {
    hd_random generator = generators[hd_global_id(0)];
    out[hd_global_id(0)] = draw(&generator, which);
}

// No search would find seeds for these words, so they are put into the generator.
TEST(extreme_words_stay_inside_the_intervals) {
    static const struct {
        call which;
        hd_philox_block words;
        double least, most;
    } cases[] = {
        {UNIFORM_FLOAT, {{0}}, 0x1p-24, 0x1p-24},
        {UNIFORM_FLOAT, {{~0U}}, 1 - 0x1p-24, 1 - 0x1p-24},
        {UNIFORM_DOUBLE, {{0, 0}}, 0x1p-53, 0x1p-53},
        {UNIFORM_DOUBLE, {{~0U, ~0U}}, 1 - 0x1p-53, 1 - 0x1p-53},
        {NORMAL_FLOAT, {{0, 0}}, 6.66, 6.67},
        {NORMAL_FLOAT, {{0, 1U << 31}}, -6.67, -6.66},
        {NORMAL_FLOAT, {{~0U, 3U << 30}}, 1e-10, 2e-10},
        {NORMAL_DOUBLE, {{0, 0, 0, 0}}, 8.57, 8.58},
        {NORMAL_DOUBLE, {{0, 0, 1U << 31, 0}}, -8.58, -8.57},
        {NORMAL_DOUBLE, {{~0U, ~0U, 3U << 30, 0}}, 1e-23, 2e-23},
    };
    hd_random *generator = allocate_zeros(HD_SHARED, sizeof *generator);
    double *out = allocate_zeros(HD_SHARED, sizeof *out);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        *generator = hd_random_at(0, 0, 0);
        generator->ahead_ = cases[i].words;
        hd_launch(queue, hd_range(1), draw_once_each, generator, cases[i].which, out);
        assert_ok(hd_wait(queue));
        if (!(cases[i].least <= *out && *out <= cases[i].most)) fail_msg("case %zu gave %a", i, *out);
    }
}

enum { ROWS = 4096, ROW_LENGTH = 16, SAMPLES = ROWS * ROW_LENGTH };

// The rows are neighbouring streams, or neighbouring seeds.
HD_KERNEL static void draw_rows(place first, bool varies_seed, call which, double *out) {
    size_t row = hd_global_id(0);
    hd_random generator =
        hd_random_at(first.seed + (varies_seed ? row : 0), first.stream + (varies_seed ? 0 : row), first.position);
    for (size_t k = 0; k < ROW_LENGTH; k++) out[row * ROW_LENGTH + k] = draw(&generator, which);
}

static void check_score(const char *what, double score) {
    if (!(fabs(score) < 6)) fail_msg("%s is off by %g standard errors", what, score);
}

// Gives the mean of x^power.
typedef double moment(int power);

static double uniform_moment(int power) { return 1.0 / (power + 1); }

static double normal_moment(int power) {
    double product = 1;
    for (int factor = power - 1; factor >= 0; factor -= 2) product *= factor;
    return product;
}

static void check_moments(const double *samples, moment *expected) {
    for (int power = 1; power <= 4; power++) {
        double sum = 0, mean = expected(power);
        for (size_t i = 0; i < SAMPLES; i++) sum += pow(samples[i], power) - mean;
        check_score("a moment", sum / sqrt(SAMPLES * (expected(2 * power) - mean * mean)));
    }
}

// Pearson's test of the pairs at a distance, on a grid. No sample is in two pairs.
static void check_independent(const double *uniforms, size_t distance) {
    enum { SIDE = 16, CELLS = SIDE * SIDE };
    double counts[CELLS] = {0}, expected = SAMPLES / 2.0 / CELLS, sum = 0, freedom = CELLS - 1;
    for (size_t i = 0; i < SAMPLES; i++)
        if (!(i & distance)) counts[(int)(uniforms[i] * SIDE) * SIDE + (int)(uniforms[i + distance] * SIDE)]++;
    for (size_t cell = 0; cell < CELLS; cell++) sum += pow(counts[cell] - expected, 2) / expected;
    // Wilson and Hilferty's cube root makes the sum normal.
    check_score("the pairs' spread", (cbrt(sum / freedom) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom)));
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Kolmogorov and Smirnov's test. The chance of passing t / sqrt(n) is at most 2 exp(-2 t^2).
static void check_uniform(double *samples) {
    qsort(samples, SAMPLES, sizeof *samples, by_value);
    for (size_t i = 0; i < SAMPLES; i++)
        assert_true(fabs(samples[i] - ((double)i + 0.5) / SAMPLES) + 0.5 / SAMPLES < 3.2 / sqrt(SAMPLES));
}

static void check_distribution(call which) {
    bool is_normal = which == NORMAL_FLOAT || which == NORMAL_DOUBLE;
    double *samples = allocate_zeros(HD_SHARED, SAMPLES * sizeof *samples);
    for (int varies_seed = 0; varies_seed < 2; varies_seed++) {
        place first = {random_below(1000), random_below(1000), random_below(1000)};
        hd_launch(queue, hd_range(ROWS), draw_rows, first, varies_seed, which, samples);
        assert_ok(hd_wait(queue));
        check_moments(samples, is_normal ? normal_moment : uniform_moment);
        for (size_t i = 0; i < SAMPLES; i++) {
            if (is_normal) samples[i] = erfc(-samples[i] / M_SQRT2) / 2;
            assert_true(samples[i] > 0 && samples[i] < 1);
        }
        for (size_t distance = 1; distance < SAMPLES; distance *= 2) check_independent(samples, distance);
        check_uniform(samples);
    }
}

TEST(random_floats_are_uniform_and_independent) { check_distribution(UNIFORM_FLOAT); }
TEST(random_doubles_are_uniform_and_independent) { check_distribution(UNIFORM_DOUBLE); }
TEST(random_floats_are_normal_and_independent) { check_distribution(NORMAL_FLOAT); }
TEST(random_doubles_are_normal_and_independent) { check_distribution(NORMAL_DOUBLE); }
