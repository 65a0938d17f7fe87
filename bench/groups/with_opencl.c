// The driver reads kernels.h from the current folder.
#include "../peers/opencl_queue.h"
#include "works.h"

#include <string.h>

static const char source[] = "#define KERNEL kernel\n"
                             "#define GLOBAL global\n"
                             "#define LOCAL local\n"
                             "#define LOCAL_ID get_local_id\n"
                             "#define LOCAL_SIZE get_local_size\n"
                             "#define GROUP_ID get_group_id\n"
                             "#define GLOBAL_ID get_global_id\n"
                             "#define GLOBAL_SIZE get_global_size\n"
                             "#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)\n"
                             "#define ATOMIC_ADD atomic_add\n"
                             "#define SQRT sqrt\n"
                             "#include \"kernels.h\"\n";

static cl_kernel prepare(const job *on) {
    static cl_program program;
    if (!program) program = build_program(source, "-I .");
    cl_kernel kernel = clCreateKernel(program, on->kernel, NULL);
    if (!kernel) return NULL;
    cl_uint next = 0;
    set_pointer_argument(kernel, next++, on->in);
    if (on->second) set_pointer_argument(kernel, next++, on->second);
    set_pointer_argument(kernel, next++, on->out);
    check(clSetKernelArg(kernel, next, sizeof on->n, &on->n));
    return kernel;
}

// A repeated launch is one bare call.
bool peer_launch(const job *on) {
    static const char *prepared = "";
    static cl_kernel kernel;
    if (strcmp(on->kernel, prepared) != 0) kernel = prepare(on);
    prepared = on->kernel;
    if (!kernel) return false;
    size_t local[] = {on->group[0], on->group[1]}, global[] = {on->groups[0] * local[0], on->groups[1] * local[1]};
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
    return true;
}
