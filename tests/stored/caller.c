// This file and function.c store bitcode, which the link makes into images.
#include <heddle.h>

int cube(int number);

HD_KERNEL static void cubes(int *numbers) { numbers[hd_global_id(0)] = cube(numbers[hd_global_id(0)]); }

void launch_cubes(hd_queue *queue, int *numbers, size_t count) { hd_launch(queue, hd_range(count), cubes, numbers); }
