#include "compiler/targets/target.h"

target *const targets[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = lower_for_cpu,
    [HD_FAMILY_CUDA] = lower_for_nvptx,
};
