// Prices a call option by Monte Carlo, and compares the result with Black and Scholes' formula.
#include <heddle.h>
#include <heddle/random.h>
#include <stdio.h>

enum { PATHS = 1 << 22, SEED = 2718 };

typedef struct {
    float price, strike, rate, volatility, years;
} option;

// Each path has a stream of its own, so no state is stored and the order of the items does not matter.
HD_KERNEL static void simulate(option call, uint64_t seed, float *payoffs) {
    size_t path = hd_global_id(0);
    hd_random generator = hd_random_at(seed, path, 0);
    float drift = (call.rate - call.volatility * call.volatility / 2) * call.years;
    float shock = call.volatility * sqrtf(call.years) * hd_random_normalf(&generator);
    payoffs[path] = expf(-call.rate * call.years) * fmaxf(call.price * expf(drift + shock) - call.strike, 0);
}

static double chance_below(double score) { return erfc(-score / sqrt(2)) / 2; }

static double by_formula(option call) {
    double spread = call.volatility * sqrtf(call.years), strike_today = call.strike * expf(-call.rate * call.years);
    double score = log(call.price / strike_today) / spread + spread / 2;
    return call.price * chance_below(score) - strike_today * chance_below(score - spread);
}

int main(void) {
    option call = {.price = 100, .strike = 105, .rate = 0.03F, .volatility = 0.2F, .years = 2};
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    float *payoffs = hd_alloc(q, HD_SHARED, PATHS * sizeof *payoffs);
    if (!payoffs) {
        fprintf(stderr, "%s\n", hd_last_error());
        return 1;
    }
    hd_launch(q, hd_range(PATHS), simulate, call, SEED, payoffs);
    hd_check(hd_wait(q));

    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < PATHS; i++) mean += (double)payoffs[i] / PATHS, mean_square += pow(payoffs[i], 2) / PATHS;
    double error = sqrt((mean_square - mean * mean) / PATHS), exact = by_formula(call);
    printf("%.4f +- %.4f on %s; the formula gives %.4f\n", mean, error, hd_queue_device_id(q), exact);
    hd_free(q, payoffs);
    hd_queue_destroy(q);
    return !(fabs(mean - exact) < 5 * error);
}
