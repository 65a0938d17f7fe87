// Sums integers. From sm_80 on, one instruction adds a warp's values; other devices take the portable branch.
#include <heddle.h>
#include <stdio.h>

enum { COUNT = 1 << 20, GROUP = 256 };

typedef struct {
    int sum, used_redux;
} result;

HD_KERNEL static void add_all(const int *values, result *out) {
    int value = values[hd_global_id(0)], sum;
#if HD_ARCH_NVIDIA_GPU >= 80
    __asm__ volatile("redux.sync.add.s32 %0, %1, 0xffffffff;" : "=r"(sum) : "r"(value));
    if (hd_global_id(0) == 0) out->used_redux = 1;
#else
    sum = hd_subgroup_sum(value);
#endif
    if (hd_subgroup_lane() == 0) hd_atomic_add(&out->sum, sum);
}

int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *values = hd_alloc(q, HD_SHARED, COUNT * sizeof *values), expected = 0;
    result *out = hd_alloc(q, HD_SHARED, sizeof *out);
    if (!values || !out) {
        fprintf(stderr, "%s\n", hd_last_error());
        return 1;
    }
    for (int i = 0; i < COUNT; i++) expected += values[i] = i % 101 - 40;
    *out = (result){0};

    hd_launch(q, hd_groups(hd_range(COUNT), hd_range(GROUP)), add_all, values, out);
    hd_check(hd_wait(q));
    bool is_right = out->sum == expected;
    printf("sum = %d (%s) on %s, by %s\n", out->sum, is_right ? "right" : "wrong", hd_queue_device_id(q),
           out->used_redux ? "redux.sync" : "hd_subgroup_sum");
    hd_free(q, values), hd_free(q, out);
    hd_queue_destroy(q);
    return !is_right;
}
