// The product of large matrices off the CPU. A group makes a square of the result, and an item a part of that in its
// registers. While one slice of the operands is multiplied from local memory, the next is being loaded.
#include "array/kernels/element.h"

#if HD_ARCH_CPU
HD_KERNEL static void KERNEL(tiled_product)(product_job job) { (void)job; }
#else
enum {
    SIDE = TILE_SIDE(sizeof(element)),
    EACH = SIDE / 16, // rows and columns of an item
    RUN = 4,          // of those that are adjacent, and so are read at once
    DEPTH = 8,
    LOADS = SIDE * DEPTH / TILE_ITEMS,
    APART = SIDE / LOADS // an item's loads
};

// The margin puts the stores of either order on different banks.
typedef element slice[DEPTH][SIDE + RUN];

// An item's part in loading the rows of the first operand, or the columns of the second.
typedef struct {
    const element *next;
    int64_t apart, onward;
    int depth, line, lines_left;
    element held[LOADS];
} loader;

INLINE loader start_loading(const element *matrix, int64_t first, int64_t lines, int64_t across, int64_t along) {
    int own = (int)hd_local_id(0), depth = along == 1 ? own % DEPTH : own / APART;
    int line = along == 1 ? own / DEPTH : own % APART;
    return (loader){.next = matrix + (first + line) * across + depth * along,
                    .apart = APART * across,
                    .onward = DEPTH * along,
                    .depth = depth,
                    .line = line,
                    .lines_left = (lines - first < SIDE ? (int)(lines - first) : SIDE) - line};
}

INLINE void load(loader *from, int64_t depth_left) {
    int lines = from->depth < depth_left ? from->lines_left : 0;
    UNROLLED for (int k = 0; k < LOADS; k++) from->held[k] = k * APART < lines ? from->next[k * from->apart] : 0;
    from->next += from->onward;
}

INLINE void share(const loader *from, slice to) {
    UNROLLED for (int k = 0; k < LOADS; k++) to[from->depth][from->line + k * APART] = from->held[k];
}

INLINE int place_of(int item, int k) { return k / RUN * 16 * RUN + item * RUN + k % RUN; }

INLINE element add_product(element sum, element a, element b) {
#pragma clang fp contract(fast)
#if IS_COMPLEX
    return complex_of(__real__ sum + __real__ a * __real__ b - __imag__ a * __imag__ b,
                      __imag__ sum + __real__ a * __imag__ b + __imag__ a * __real__ b);
#else
    return sum + a * b;
#endif
}

INLINE void multiply(element sums[EACH][EACH], slice of_a, slice of_b, int row, int column) {
    UNROLLED for (int d = 0; d < DEPTH; d++) {
        element a[EACH], b[EACH];
        UNROLLED for (int k = 0; k < EACH; k++) a[k] = of_a[d][place_of(row, k)], b[k] = of_b[d][place_of(column, k)];
        UNROLLED for (int r = 0; r < EACH; r++) {
            UNROLLED for (int c = 0; c < EACH; c++) sums[r][c] = add_product(sums[r][c], a[r], b[c]);
        }
    }
}

HD_KERNEL HD_GROUP_LIMIT(TILE_ITEMS) static void KERNEL(tiled_product)(product_job job) {
    HD_LOCAL slice of_a[2] __attribute__((aligned(16))), of_b[2] __attribute__((aligned(16)));
    int64_t batch = (int64_t)hd_group_id(2), top = (int64_t)hd_group_id(1) * SIDE,
            left = (int64_t)hd_group_id(0) * SIDE;
    loader a = start_loading((const element *)job.a + (job.a_offsets ? job.a_offsets[batch] : 0), top, job.rows,
                             job.a_row, job.a_column);
    loader b = start_loading((const element *)job.b + (job.b_offsets ? job.b_offsets[batch] : 0), left, job.columns,
                             job.b_column, job.b_row);
    int row = (int)hd_local_id(0) / 16, column = (int)hd_local_id(0) % 16, turn = 0;
    element sums[EACH][EACH] = {0};
    load(&a, job.depth);
    load(&b, job.depth);
    _Pragma("nounroll") for (int64_t depth_left = job.depth; depth_left > 0; depth_left -= DEPTH, turn ^= 1) {
        share(&a, of_a[turn]);
        share(&b, of_b[turn]);
        hd_barrier();
        load(&a, depth_left - DEPTH);
        load(&b, depth_left - DEPTH);
        multiply(sums, of_a[turn], of_b[turn], row, column);
    }
    element *out = (element *)job.out + (batch * job.rows + top) * job.columns + left;
    UNROLLED for (int r = 0; r < EACH; r++) {
        UNROLLED for (int c = 0; c < EACH; c++) {
            if (top + place_of(row, r) < job.rows && left + place_of(column, c) < job.columns)
                out[place_of(row, r) * job.columns + place_of(column, c)] = sums[r][c];
        }
    }
}
#endif

const tile_table OF_DTYPE(hd_tiles_) = {KERNEL(tiled_product)};
