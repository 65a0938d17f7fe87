// examples/saxpy.c in SYCL, for the times to compile it and to get its first result.
#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
    size_t n = 1000;
    sycl::queue q{sycl::property::queue::in_order{}};
    float *x = sycl::malloc_shared<float>(n, q), *y = sycl::malloc_shared<float>(n, q);
    for (size_t i = 0; i < n; i++) x[i] = 1, y[i] = 2;
    q.parallel_for(n, [=](sycl::id<1> i) { y[i] += 3.0f * x[i]; }).wait();
    float last = y[n - 1];
    std::printf("%g\n", last);
    sycl::free(x, q);
    sycl::free(y, q);
    return last != 5;
}
