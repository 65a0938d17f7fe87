// Heat spreads from one edge of a plate. Try it with --checked.
#include <heddle.h>
#include <stdio.h>

typedef HD_VIEW(float, 2) grid;

HD_KERNEL void relax(grid next, grid now) {
    size_t r = hd_index_in(now, 0, 1), c = hd_index_in(now, 1, 1);
    hd_at(next, r, c) = (hd_at(now, r - 1, c) + hd_at(now, r + 1, c) + hd_at(now, r, c - 1) + hd_at(now, r, c + 1)) / 4;
}

int main(void) {
    enum { SIDE = 33, STEPS = 2000 };
    hd_queue *q;
    grid plate, spare, seen;
    hd_check(hd_queue_create(&q, NULL));
    hd_check(hd_view_create(&plate, q, HD_DEVICE, "plate", SIDE, SIDE));
    hd_check(hd_view_create(&spare, q, HD_DEVICE, "spare", SIDE, SIDE));
    hd_check(hd_view_mirror(&seen, q, plate));

    for (int c = 0; c < SIDE; c++) hd_at(seen, 0, c) = 100;
    hd_view_copy(q, plate, seen);
    hd_view_copy(q, spare, seen);
    for (int step = 0; step < STEPS; step += 2) {
        hd_launch(q, hd_interior_of(plate, 1), relax, spare, plate);
        hd_launch(q, hd_interior_of(plate, 1), relax, plate, spare);
    }
    hd_view_copy(q, seen, plate);
    hd_check(hd_wait(q));
    printf("the centre is at %.1f degrees\n", hd_at(seen, SIDE / 2, SIDE / 2));

    hd_view_destroy(q, &plate);
    hd_view_destroy(q, &spare);
    hd_view_destroy(q, &seen);
    hd_queue_destroy(q);
}
