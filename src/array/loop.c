#include "array/core.h"

static int64_t broadcast_stride(const hd_array *x, int d, int rank) {
    int own = d - (rank - x->rank);
    return own < 0 || x->shape[own] == 1 ? 0 : x->strides[own];
}

static bool continues_last_axis(const loop *plan, const int64_t *strides, int count) {
    for (int i = 0; i < count && plan->rank; i++)
        if (strides[i] != plan->axes[plan->rank - 1].strides[i] * plan->axes[plan->rank - 1].extent) return false;
    return plan->rank;
}

void hd_plan_loop(loop *plan, const hd_array *const *operands, int count) {
    const hd_array *first = operands[0];
    int order[MAX_RANK];
    hd_order_axes(first, order);
    memset(plan->axes, 0, 3 * sizeof *plan->axes);
    plan->rank = 0;
    for (int place = first->rank - 1; place >= 0; place--) {
        int d = order[place];
        if (first->shape[d] == 1) continue;
        int64_t strides[MOST_OPERANDS] = {0};
        for (int i = 0; i < count; i++) strides[i] = broadcast_stride(operands[i], d, first->rank);
        if (continues_last_axis(plan, strides, count)) {
            plan->axes[plan->rank - 1].extent *= first->shape[d];
            continue;
        }
        plan->axes[plan->rank].extent = first->shape[d];
        memcpy(plan->axes[plan->rank++].strides, strides, sizeof strides);
    }
    for (int a = plan->rank; a < 3; a++) plan->axes[a].extent = 1;
    // One element lies along memory, unless it is a constant.
    for (int i = 0; i < count && !plan->rank; i++) plan->axes[0].strides[i] = operands[i]->queue != NULL;
}

int64_t hd_outer_size(const loop *plan, int first) {
    int64_t size = 1;
    for (int a = first; a < plan->rank; a++) size *= plan->axes[a].extent;
    return size;
}

int64_t hd_outer_offset(const loop *plan, int first, int operand, int64_t number) {
    int64_t offset = 0;
    for (int a = first; a < plan->rank; number /= plan->axes[a++].extent)
        offset += number % plan->axes[a].extent * plan->axes[a].strides[operand];
    return offset;
}
