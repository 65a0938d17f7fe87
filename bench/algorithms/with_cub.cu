// CUB at its fastest: 32-bit counts, scratch memory that is ready, and sorts that may end in either of two buffers.
#include "../peers/cuda_stream.h"
#include "works.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>

struct buffer {
    void *memory;
    size_t bytes;

    template <class T> T *of_at_least(size_t count) {
        if (count * sizeof(T) > bytes) {
            peer_release(memory);
            memory = peer_allocate(bytes = count * sizeof(T));
        }
        return static_cast<T *>(memory);
    }
};
static buffer scratch, other_keys, other_values;

// Each of CUB's calls first tells how much scratch memory it needs.
template <class Call> static double timed(Call call) {
    size_t bytes = 0;
    call(nullptr, bytes);
    void *memory = scratch.of_at_least<char>(bytes);
    peer_begin_timing();
    call(memory, bytes);
    return peer_end_timing();
}
#define TIMED(function, ...) timed([&](void *memory, size_t &bytes) { function(memory, bytes, __VA_ARGS__, stream); })

template <class T> struct product_at {
    const T *x, *y;
    __device__ T operator()(int i) const { return x[i] * y[i]; }
};

template <class T> static double dot(const job *on, int n) {
    product_at<T> product{(T *)on->first, (T *)on->second};
    return TIMED(cub::DeviceReduce::TransformReduce, thrust::counting_iterator<int>(0), (T *)on->out, n,
                 cuda::std::plus<>(), product, T());
}

template <class T> static double scan(const job *on, int n) {
    return TIMED(cub::DeviceScan::InclusiveSum, (const T *)on->first, (T *)on->out, n);
}

template <class T> static void bring_back(void *to, cub::DoubleBuffer<T> &from, int n) {
    if (from.Current() != to) peer_copy(to, from.Current(), n * sizeof(T));
}

static double sort(const job *on, int n) {
    cub::DoubleBuffer<uint32_t> keys((uint32_t *)on->first, other_keys.of_at_least<uint32_t>(n));
    double seconds = TIMED(cub::DeviceRadixSort::SortKeys, keys, n, 0, 32);
    bring_back(on->first, keys, n);
    return seconds;
}

static double sort_pairs(const job *on, int n) {
    cub::DoubleBuffer<uint64_t> keys((uint64_t *)on->first, other_keys.of_at_least<uint64_t>(n));
    cub::DoubleBuffer<uint64_t> values((uint64_t *)on->second, other_values.of_at_least<uint64_t>(n));
    double seconds = TIMED(cub::DeviceRadixSort::SortPairs, keys, values, n, 0, 64);
    bring_back(on->first, keys, n);
    bring_back(on->second, values, n);
    return seconds;
}

bool peer_has(algorithm, bool is_random) { return is_random; }

double peer_time(const job *on) {
    int n = (int)on->n;
    place *best = (place *)on->out;
    switch (on->which) {
    case SUM: return TIMED(cub::DeviceReduce::Sum, (const float *)on->first, (float *)on->out, n);
    case DOT: return dot<float>(on, n);
    case DOT_DOUBLE: return dot<double>(on, n);
    case ARGMAX: return TIMED(cub::DeviceReduce::ArgMax, (const float *)on->first, &best->value, &best->index, n);
    case SCAN: return scan<uint32_t>(on, n);
    case SCAN_FLOAT: return scan<float>(on, n);
    case SORT: return sort(on, n);
    default: return sort_pairs(on, n);
    }
}
