// usage: mistakes NAME. Each makes one mistake, and is built with --checked.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static hd_queue *q;

HD_KERNEL static void warm(hd_view2_f32 grid, size_t shift) {
    hd_at(grid, hd_global_id(1), hd_global_id(0) + shift) = 1;
}

HD_KERNEL static void warm_first(const hd_view2_f32 *grid) { hd_at(*grid, 0, 0) = 1; }

HD_KERNEL static void zero(float *numbers) { numbers[hd_global_id(0)] = 0; }

static hd_view2_f32 new_grid(hd_space space) {
    hd_view2_f32 grid;
    hd_check(hd_view_create(&grid, q, space, "temperature", 7, 13));
    return grid;
}

static void one_item_out(void) { hd_launch(q, hd_range(13), warm, new_grid(HD_DEVICE), 1); }

static void million_items_out(void) { hd_launch(q, hd_range(1000, 1000), warm, new_grid(HD_DEVICE), 13); }

static void plain_in_kernel(void) {
    static float numbers[7][13];
    hd_view2_f32 *grid = hd_alloc(q, HD_SHARED, sizeof *grid);
    hd_check(hd_view_wrap(grid, q, "temperature", numbers[0], 7, 13));
    hd_launch(q, hd_range(1000000), warm_first, grid);
}

static void stack_in_launch(void) {
    float numbers[4];
    hd_launch(q, hd_range(4), zero, numbers);
}

__attribute__((noinline)) static void print_corner(hd_view2_f32 grid, int row) { printf("%g\n", hd_at(grid, row, 0)); }

static void device_on_host(void) { print_corner(new_grid(HD_DEVICE), 0); }

static void out_on_host(void) { print_corner(new_grid(HD_SHARED), 7); }

static void leak(void) {
    hd_view2_f32 freed = new_grid(HD_HOST);
    hd_view_destroy(q, &freed);
    new_grid(HD_DEVICE);
    hd_set_label(hd_alloc(q, HD_SHARED, 1000), "weights");
    for (int i = 0; i < 20; i++) hd_alloc(q, HD_HOST, 8);
}

static hd_view2_f32 until_exit;

__attribute__((destructor)) static void free_late(void) {
    if (until_exit.data) hd_view_destroy(q, &until_exit);
}

static void free_in_destructor(void) { until_exit = new_grid(HD_DEVICE); }

static void never_wait(void) {
    until_exit = new_grid(HD_DEVICE);
    hd_launch(q, hd_range(13), warm, until_exit, 1);
    pid_t child = fork();
    if (child) waitpid(child, NULL, 0);
    if (!child) until_exit.data = NULL;
    exit(0);
}

#define MISTAKE(name) {#name, name}
static const struct {
    const char *name;
    void (*make)(void);
} mistakes[] = {MISTAKE(one_item_out),
                MISTAKE(million_items_out),
                MISTAKE(plain_in_kernel),
                MISTAKE(stack_in_launch),
                MISTAKE(device_on_host),
                MISTAKE(out_on_host),
                MISTAKE(leak),
                MISTAKE(free_in_destructor),
                MISTAKE(never_wait)};

int main(int argc, char **argv) {
    hd_check(hd_queue_create(&q, NULL));
    for (size_t i = 0; argc == 2 && i < sizeof mistakes / sizeof *mistakes; i++) {
        if (strcmp(argv[1], mistakes[i].name) != 0) continue;
        mistakes[i].make();
        hd_check(hd_wait(q));
        return 0;
    }
    return 2;
}
