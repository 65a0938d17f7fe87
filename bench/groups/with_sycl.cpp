// The tree reduction of kernels.h in SYCL.
#include "../clock.h"
#include "sizes.h"
#include "works.h"

#include <cstring>
#include <sycl/sycl.hpp>

static sycl::queue *queue;
static double begun;

void peer_start(void) { queue = new sycl::queue{sycl::cpu_selector_v, sycl::property::queue::in_order{}}; }
void *peer_allocate(size_t bytes) { return sycl::malloc_device(bytes, *queue); }
void peer_release(void *memory) { sycl::free(memory, *queue); }
void peer_copy(void *to, const void *from, size_t bytes) { queue->memcpy(to, from, bytes).wait(); }
void peer_wait(void) { queue->wait(); }
void peer_begin_timing(void) { begun = now(); }

double peer_end_timing(void) {
    peer_wait();
    return now() - begun;
}

bool peer_launch(const job *on) {
    if (std::strcmp(on->kernel, "reduce") != 0) return false;
    auto in = static_cast<const float *>(on->in);
    auto sums = static_cast<float *>(on->out);
    unsigned n = on->n;
    queue->submit([&](sycl::handler &handler) {
        sycl::local_accessor<float> partial{ITEMS, handler};
        handler.parallel_for(sycl::nd_range<1>{on->groups[0] * on->group[0], on->group[0]}, [=](sycl::nd_item<1> item) {
            unsigned t = item.get_local_id(0), i = item.get_global_id(0);
            partial[t] = i < n ? in[i] : 0;
            sycl::group_barrier(item.get_group());
            for (unsigned step = item.get_local_range(0) / 2; step > 0; step /= 2) {
                if (t < step) partial[t] += partial[t + step];
                sycl::group_barrier(item.get_group());
            }
            if (t == 0) sums[item.get_group(0)] = partial[0];
        });
    });
    return true;
}
