// Constants live in memory that the runtime allocates. SPIR-V's own variables are optional in OpenCL, small, and cannot
// refer to each other in a circle.
#include "compiler/ir/build.h"
#include "compiler/ir/constants.h"
#include "compiler/support/report.h"
#include "compiler/targets/spirv/passes.h"

#include <string.h>

constant_pool pool_constants(LLVMModuleRef module) {
    constant_pool pool = {0};
    FOR_EACH_GLOBAL (global, module) {
        uint64_t alignment = LLVMGetAlignment(global);
        if (alignment > HD_CONSTANT_ALIGNMENT)
            fatal("the constant '%s' is aligned to more than %d bytes, which OpenCL cannot do; align it to less",
                  name_of(global) + strlen("hd."), HD_CONSTANT_ALIGNMENT);
        pool.size = (pool.size + alignment - 1) / alignment * alignment;
        map_put(&pool.offsets, global, int64((int64_t)pool.size));
        pool.size += store_size(module, LLVMGlobalGetValueType(global));
    }
    pool.bytes = allocate(pool.size + 1);
    FOR_EACH_GLOBAL (global, module) {
        uint64_t start = LLVMConstIntGetZExtValue(map_get(&pool.offsets, global));
        constant_bytes contents = bytes_of_global(global);
        memcpy(pool.bytes + start, contents.bytes, contents.size);
        FOR_EACH (each, contents.addresses) {
            int64_t offset = LLVMConstIntGetSExtValue(map_get(&pool.offsets, each->global)) + each->distance;
            memcpy(pool.bytes + start + each->offset, &offset, sizeof offset);
            APPEND(pool.relocations, start + each->offset);
        }
    }
    return pool;
}
