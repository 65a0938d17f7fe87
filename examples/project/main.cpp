#include "kernels.h"

#include <iostream>
#include <memory>
#include <numeric>

int main() {
    hd_queue *q;
    hd_check(hd_queue_create(&q, nullptr));
    std::unique_ptr<hd_queue, decltype(&hd_queue_destroy)> owner(q, hd_queue_destroy);
    auto *values = static_cast<double *>(hd_alloc(q, HD_SHARED, 3 * sizeof(double)));
    hd_check(values ? HD_OK : HD_ERROR_MEMORY);
    std::iota(values, values + 3, 1);
    hd_launch(q, hd_range(3), square, values);
    hd_check(hd_wait(q));
    std::cout << "C++: " << values[0] << ' ' << values[1] << ' ' << values[2] << '\n';
    hd_free(q, values);
}
