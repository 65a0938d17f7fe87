// Brings operands of any layout to the few that a map has kernels for.
#include "array/core.h"

enum { RANGE_RANK = 3 };

static operand_rows rows_of(const loop *plan, int operand, void *data) {
    return (operand_rows){data, plan->axes[1].strides[operand], plan->axes[2].strides[operand]};
}

static bool launch(void (*kernel)(map_job), const loop *plan, const hd_array *const *operands, int count) {
    const hd_array *out = operands[0];
    map_job job = {.out = rows_of(plan, 0, out->data)};
    for (int i = 0; i < count; i++) {
        const hd_array *input = operands[i + 1];
        if (i < 2 && !input->queue) {
            memcpy(&job.constants[i], input->data, sizeof *job.constants);
            job.is_constant[i] = true;
            input = count == 2 ? operands[2 - i] : out; // any memory of its dtype, for the load that is not used
        }
        job.in[i] = rows_of(plan, i + 1, input->data);
    }
    hd_shape range = hd_range((size_t)plan->axes[0].extent, (size_t)plan->axes[1].extent, (size_t)plan->axes[2].extent);
    return hd_went_well(out->queue, hd_launch(out->queue, range, kernel, job));
}

static unsigned uniform_inputs(const loop *plan, int count) {
    return (plan->axes[0].strides[1] == 0 ? UNIFORM_FIRST : 0) |
           (count > 1 && plan->axes[0].strides[2] == 0 ? UNIFORM_SECOND : 0);
}

static bool follows_output(const loop *plan, int operand) {
    for (int a = 0; a < plan->rank; a++)
        if (plan->axes[a].strides[operand] != plan->axes[a].strides[0]) return false;
    return true;
}

// An operand that must first be laid out as the output is, or 0.
static int find_misfit(const map_kernels *of, const loop *plan, const hd_array *const *operands, int count) {
    for (int i = 1; i <= count; i++) {
        int64_t stride = plan->axes[0].strides[i];
        if (stride != 1 && (stride != 0 || i > 2)) return i;
        if (plan->rank > RANGE_RANK && operands[i]->queue && operands[i]->size > 1 && !follows_output(plan, i))
            return i;
    }
    unsigned uniform = uniform_inputs(plan, count);
    return of->kernels[uniform] ? 0 : 1 + __builtin_ctz(uniform);
}

bool hd_map(const map_kernels *kernels, const hd_array *out, const hd_array *const *inputs, int count, bool commutes) {
    const hd_array *operands[MOST_OPERANDS] = {out};
    memcpy(operands + 1, inputs, (size_t)count * sizeof *inputs);
    for (int i = 0; i <= count; i++)
        if (!operands[i]) return false;
    if (!out->size) return true;

    HAS_TEMPORARIES;
    loop plan;
    hd_plan_loop(&plan, operands, count + 1);
    if (plan.axes[0].strides[0] != 1 || (plan.rank > RANGE_RANK && !hd_is_dense(out))) {
        hd_array *dense = TEMPORARY(hd_empty_as(hd_home_of(out), out->dtype, out->rank, out->shape, out));
        return hd_map(kernels, dense, inputs, count, commutes) && hd_copy_elements(out, dense);
    }
    if (commutes && uniform_inputs(&plan, count) == UNIFORM_FIRST)
        return hd_map(kernels, out, (const hd_array *[]){inputs[1], inputs[0]}, count, false);
    int misfit = find_misfit(kernels, &plan, operands, count);
    if (!misfit) return launch(kernels->kernels[uniform_inputs(&plan, count)], &plan, operands, count);
    operands[misfit] = TEMPORARY(hd_spread(operands[misfit], out));
    return hd_map(kernels, out, operands + 1, count, false);
}
