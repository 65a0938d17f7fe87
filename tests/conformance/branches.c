// Shapes of control flow that a target has got wrong.
#include "fixture.h"

// Two cases of one switch lead to the `text++` that goes round.
HD_KERNEL void find_conversion(const char *text, int *found) {
    while (*text) {
        if (*text != '%') {
            text++;
            continue;
        }
        do text++;
        while (*text == '-' || *text == '+' || *text == ' ' || *text == '#' || *text == '0');
        const char *end = text + (*text != 0);
        if (*text == 's' || *text == 'd' || *text == 'x') {
            *found = (unsigned char)*text;
            return;
        }
        text = end;
    }
    *found = -1;
}

TEST(a_pointer_advances_on_each_way_round_a_loop) {
    static const char text[] = "x = %%, %-d";
    char *copy = allocate_zeros(HD_SHARED, sizeof text);
    int *found = allocate_zeros(HD_SHARED, sizeof *found);
    hd_launch(queue, hd_range(1), find_conversion, memcpy(copy, text, sizeof text), found);
    assert_ok(hd_wait(queue));
    assert_int_equal(*found, 'd');
}
