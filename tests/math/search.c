// Finds a function's worst error in a large sample, on all the host's cores. MPFR is too slow for that, so it gets only
// the results that the host's long double function does not show to be better than the worst so far.
#include "check.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SAMPLES = 1 << 18, ROUNDED_BATCH_SAMPLES = 1 << 16, MOST_THREADS = 32 };

// In ULP. It allows the host's function an error of 40 in its own last place.
static const double doubt = 0.02;

static long double sine_of_half_turns(long double x) {
    long double rest = remainderl(x, 2);
    return sinl(M_PIl * (fabsl(rest) > 0.5 ? copysignl(1, rest) - rest : rest));
}

static long double cosine_of_half_turns(long double x) { return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2)))); }
static long double reciprocal_root(long double x) { return 1 / sqrtl(x); }

typedef struct {
    const char *name;
    long double (*of_one)(long double), (*of_two)(long double, long double);
} estimator;

// clang-format off
#define ONE(name) {#name, name##l, NULL}
#define TWO(name) {#name, NULL, name##l}
static const estimator estimators[] = {
    ONE(exp), ONE(exp2), ONE(exp10), ONE(expm1), ONE(log), ONE(log2), ONE(log10), ONE(log1p), TWO(pow),
    ONE(sin), ONE(cos), ONE(tan), ONE(asin), ONE(acos), ONE(atan), TWO(atan2),
    ONE(sinh), ONE(cosh), ONE(tanh), ONE(asinh), ONE(acosh), ONE(atanh),
    ONE(cbrt), TWO(hypot), ONE(erf), ONE(erfc), ONE(tgamma), ONE(lgamma),
    {"sincos_sine", sinl, NULL}, {"sincos_cosine", cosl, NULL}, {"rsqrt", reciprocal_root, NULL},
    {"sinpi", sine_of_half_turns, NULL}, {"cospi", cosine_of_half_turns, NULL}};
// clang-format on

static const estimator *estimator_of(const function *f) {
    for (size_t i = 0; i < COUNT_OF(estimators); i++)
        if (strcmp(estimators[i].name, f->name) == 0) return &estimators[i];
    return NULL;
}

static bool is_surely_better(const estimator *host, const format *in, sample arguments, double result, double error) {
    long double estimate =
        host->of_one ? host->of_one(arguments.at[0]) : host->of_two(arguments.at[0], arguments.at[1]);
    double nearest = in->precision == FLOAT ? (float)estimate : (double)estimate;
    if (!isfinite(nearest) || !isfinite(result) || result == 0) return error >= 0.5 && is_same(result, nearest);
    if (!signbit(result) != !signbit(nearest)) return false;
    int unit = ilogb(fmin(fabs(result), fabs(nearest)) * (1 - 0x1p-20) + 0x1p-1074) + 1 - in->digits;
    return fabsl(result - estimate) < ldexpl(error - doubt, unit < in->least_exponent ? in->least_exponent : unit);
}

typedef struct {
    const function *f;
    const format *in;
    size_t count, batch_count;
    atomic_size_t next_batch;
    pthread_mutex_t lock;
    worst_case worst;
} search;

// The arguments break a tie, so that the threads' order does not.
static bool is_worse(const worst_case *a, const worst_case *b) {
    for (int i = 0; a->error == b->error && i < MOST_ARGUMENTS; i++)
        if (a->at.at[i] != b->at.at[i]) return a->at.at[i] > b->at.at[i];
    return a->error > b->error;
}

// Gives the worst error so far.
static double offer(search *shared, worst_case found) {
    pthread_mutex_lock(&shared->lock);
    if (is_worse(&found, &shared->worst)) shared->worst = found;
    double error = shared->worst.error;
    pthread_mutex_unlock(&shared->lock);
    return error;
}

static void search_batch(search *shared, size_t batch) {
    const function *f = shared->f;
    const estimator *host = estimator_of(f);
    samples list = samples_for(f, shared->in, shared->count / shared->batch_count, batch);
    double *results = evaluate(f->kernels[shared->in->precision], &list, 1), worst = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (host && is_surely_better(host, shared->in, list.items[i], results[i], worst)) continue;
        double error = error_of(f, shared->in, list.items[i], results[i]);
        if (error > 0 && error >= worst) worst = offer(shared, (worst_case){error, list.items[i]});
    }
    free(results);
    free(list.items);
}

static void *search_batches(void *argument) {
    search *shared = argument;
    hd_check(hd_queue_create(&queue, NULL));
    for (size_t batch; (batch = shared->next_batch++) < shared->batch_count;) search_batch(shared, batch);
    hd_queue_destroy(queue);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

static size_t thread_count(size_t batch_count) {
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : MOST_THREADS;
    size_t useful = batch_count < MOST_THREADS ? batch_count : MOST_THREADS;
    if (!mpfr_buildopt_tls_p()) return 1;
    return cores < useful ? cores : useful;
}

worst_case worst_of_samples(const function *f, const format *in, size_t count) {
    size_t batch = f->bound == ROUNDED ? ROUNDED_BATCH_SAMPLES : BATCH_SAMPLES;
    search shared = {f, in, count, count / batch + (count < batch), .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t threads[MOST_THREADS];
    size_t wanted = thread_count(shared.batch_count), started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, search_batches, &shared) == 0) started++;
    if (!started) give_up("no thread could be started");
    while (started) pthread_join(threads[--started], NULL);
    return shared.worst;
}
