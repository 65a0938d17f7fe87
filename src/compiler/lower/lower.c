// The stages that work on one pass: the host's, or a target's.
#include "compiler/lower/link_functions.h"
#include "compiler/lower/stages.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/isolate_kernels.h"
#include "compiler/passes/other_files.h"

static hd_container describe_file(LLVMModuleRef module, kernel_list kernels) {
    size_t length;
    hd_container container = {(uint32_t)kernels.count, .kernels = NEW_ARRAY(hd_signature, kernels.count),
                              .source = format("%s", path_name(LLVMGetSourceFileName(module, &length)))};
    for (size_t k = 0; k < kernels.count; k++) container.kernels[k] = kernels.items[k].signature;

    LIST(hd_shared_function) functions = {0};
    FOR_EACH_FUNCTION (function, module)
        if (is_shared_function(function))
            APPEND(functions, (hd_shared_function){format("%s", name_of(function)),
                                                   LLVMGetLinkage(function) == LLVMWeakAnyLinkage});
    container.functions = functions.items;
    container.function_count = (uint32_t)functions.count;
    return container;
}

static void write_images(const char *prefix, hd_container container, image_list images) {
    container.images = images.items;
    container.image_count = (uint32_t)images.count;
    buffer bytes = serialize_container(&container);
    write_file(format("%s.images", prefix), bytes.data, bytes.size);
}

void lower_host(const char *prefix) {
    LLVMModuleRef module = read_module(format("%s.bc", prefix));
    kernel_list kernels = find_kernels(module);
    hd_container container = describe_file(module, kernels);
    check_launches(module, kernels);
    make_stubs(module, kernels);
    verify_module(module, "stubs");
    write_module(module, format("%s.stubs.bc", prefix));
    write_images(prefix, container, (image_list){0});
}

// None if a call must wait for the link. The kernels are checked all the same.
static image_list build_images(const target_job *job) {
    prepare_items(job->module, job->kernels, job->library, job->target);
    if (has_deferred_calls(job->module)) return (image_list){0};
    slot_list slots = lower_constants(job->module, job->kernels);
    image_list images = targets[job->target.architecture->family](job);
    FOR_EACH (each, images) {
        each->variables = slots.items;
        each->variable_count = (uint32_t)slots.count;
    }
    return images;
}

// Whether another target's kernels need the link is not known yet, so the bitcode is always kept.
void lower_device(const char *prefix, const char *library, hd_target wanted, strings options) {
    LLVMModuleRef module = read_module(format("%s.bc", prefix));
    kernel_list kernels = find_kernels(module);
    hd_container container = describe_file(module, kernels);
    drop_host_program(module, kernels);
    defer_calls(module);
    write_module(module, format("%s" BITCODE_ENDING, prefix));

    image_list images = {0};
    if (kernels.count) {
        for (uint32_t f = 0; f < container.function_count; f++)
            if (container.functions[f].is_weak)
                yield_definition(LLVMGetNamedFunction(module, container.functions[f].name));
        isolate_kernels(module, kernels);
        images = build_images(&(target_job){module, kernels, wanted, options, prefix, library});
    }
    write_images(prefix, container, images);
}

void lower_linked(const char *prefix, const char *library, container_list units, size_t unit, size_t image,
                  strings options) {
    hd_target wanted = units.items[unit].images[image].target;
    kernel_list kernels;
    LLVMModuleRef module = link_functions(units, unit, wanted, &kernels);
    write_images(prefix, describe_file(module, kernels),
                 build_images(&(target_job){module, kernels, wanted, options, prefix, library}));
}
