// For -ffast-math: the functions that have approximations are near the host's, on ordinary arguments.
#include <heddle.h>
#include <math.h>
#include <stdio.h>

static float sum_of_both(float x, float cosine) { return sincosf(x, &x, &cosine), x + 2 * cosine; }

// clang-format off
#define CALLS(X)                                                                                          \
    X(expf(x)) X(exp2f(x)) X(exp10f(x / 2)) X(logf(fabsf(x))) X(log2f(fabsf(x))) X(log10f(fabsf(x)))      \
    X(sinf(x)) X(cosf(x)) X(tanf(x / 4)) X(sum_of_both(x, 0)) X(sinpif(x + 1000)) X(cospif(x))            \
    X(rsqrtf(fabsf(x))) X(tanhf(x)) X(powf(fabsf(x), x / 2)) X(powf(x, truncf(x))) X(powf(x, -3))         \
    X(powf(truncf(x), truncf(fabsf(x))))
// clang-format on

#define TEXT(call) #call,
#define STORE(call) *out++ = (call);

static const char *const texts[] = {CALLS(TEXT)};
enum { ITEMS = 512, CALL_COUNT = sizeof texts / sizeof *texts };

static void evaluate(size_t item, float *out) {
    float x = ((float)item + 0.5F) / 64 - 4;
    CALLS(STORE)
}

HD_KERNEL static void tabulate(float *out) { evaluate(hd_global_id(0), out + hd_global_id(0) * CALL_COUNT); }

int main(void) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    float *out = hd_alloc(queue, HD_HOST, sizeof(float[ITEMS][CALL_COUNT])), right[CALL_COUNT];
    hd_launch(queue, hd_range(ITEMS), tabulate, out);
    hd_check(hd_wait(queue));
    for (size_t item = 0; item < ITEMS; item++) {
        evaluate(item, right);
        // The difference's bits, since under -ffast-math a NaN may pass any comparison.
        for (size_t i = 0; i < CALL_COUNT; i++, out++) {
            union {
                float value;
                unsigned bits;
            } volatile error = {fabsf(*out - right[i]) / fmaxf(1, fabsf(right[i]))}, most = {0x1p-10F};
            if (error.bits > most.bits) return printf("%s is %a, not %a\n", texts[i], *out, right[i]), 1;
        }
    }
}
