#include "compiler/passes/debugging.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/ir/flow.h"
#include "compiler/markers.h"
#include "compiler/support/settings.h"

struct debugging debugging;

void choose_debugging(hd_target target) {
    hd_family_id family = target.architecture ? target.architecture->family : HD_FAMILY_CPU;
    bool is_cpu = family == HD_FAMILY_CPU;
    debugging = (struct debugging){.has_lines = family != HD_FAMILY_SPIRV && has_setting("lines"),
                                   .has_variables = is_cpu && has_setting("variables"),
                                   .is_stepped = is_cpu && has_setting("stepping"),
                                   .checks_addresses = is_cpu && has_setting("address"),
                                   .checks_behaviour = is_cpu && has_setting("undefined")};
}

void forbid_optimization(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
    }
}

void trim_debug_info(LLVMModuleRef module) {
    if (!debugging.has_lines)
        LLVMStripModuleDebugInfo(module);
    else if (!debugging.has_variables)
        run_passes(module, "strip-nonlinetable-debuginfo", NULL);
}

void show_indices(const kernel *of) {
    static const char *const names[] = {GLOBAL_ID_FUNCTION, LOCAL_ID_FUNCTION, GROUP_ID_FUNCTION};
    for (size_t i = 0; i < (uses_groups(of) ? COUNT_OF(names) : 1); i++) {
        move_to_start(of->item);
        LLVMSetCurrentDebugLocation2(ir.builder, NULL);
        LLVMValueRef slot = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i64, 3), "");
        for (unsigned d = 0; d < 3; d++)
            store_at(call_marker(names[i], ir.i64, VALUES(int32(d))), slot, d * sizeof(uint64_t), sizeof(uint64_t));
        declare_numbers(names[i], slot, 3);
    }
}

void describe_entries(LLVMModuleRef module, const hd_kernel_traits *traits, LLVMMetadataRef subprogram) {
    for (int kind = 0; subprogram && kind < HD_ENTRY_KINDS; kind++)
        if (*traits->entries[kind]) describe_like(LLVMGetNamedFunction(module, traits->entries[kind]), subprogram);
}

void describe_gpu_entries(LLVMModuleRef module, kernel_list kernels, const hd_kernel_traits *traits) {
    if (!debugging.has_lines) return;
    FOR_EACH (each, kernels) describe_entries(module, traits++, LLVMGetSubprogram(each->item));
    FOR_EACH_FUNCTION (function, module) settle_locations(function);
}
