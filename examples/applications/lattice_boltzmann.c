// Flow in a square cavity whose lid slides, by the lattice-Boltzmann method (D2Q9), at a Reynolds number of 100.
//   heddle-cc -O2 --target-cuda lattice_boltzmann.c -o lattice_boltzmann -lpng && ./lattice_boltzmann [SIDE
//   [PICTURE.png]]
#include "application.h"

#include <heddle.h>
#include <math.h>
#include <png.h>

enum { WAYS = 9, PICTURE_SIDE = 640 };
static const float LID_SPEED = 0.1F, REYNOLDS = 100;
static const int way_x[WAYS] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, way_y[WAYS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[WAYS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weights[WAYS] = {4 / 9.0F,  1 / 9.0F,  1 / 9.0F,  1 / 9.0F, 1 / 9.0F,
                                    1 / 36.0F, 1 / 36.0F, 1 / 36.0F, 1 / 36.0F};

// By way, row and column, with a rim of wall cells. It holds what each population has beyond that of a fluid at rest.
typedef hd_view3_f32 lattice;

// A wall cell sends back what its neighbour sent to it. The lid, which is the last row, also pushes.
HD_KERNEL static void bounce(lattice cells, int side) {
    int along = (int)hd_global_id(0), wall = (int)hd_global_id(1), edge = wall % 2 * (side + 1);
    int x = wall < 2 ? along : edge, y = wall < 2 ? edge : along + 1;
    for (int way = 1; way < WAYS && (wall < 2 || along < side); way++) {
        int to_x = x + way_x[way], to_y = y + way_y[way];
        if (to_x < 1 || to_x > side || to_y < 1 || to_y > side) continue;
        float push = wall == 1 ? 6 * weights[way] * (float)way_x[way] * LID_SPEED : 0;
        hd_at(cells, way, y, x) = hd_at(cells, opposite[way], to_y, to_x) + push;
    }
}

HD_KERNEL static void stream_and_collide(lattice next, lattice now, float relaxation) {
    size_t x = 1 + hd_global_id(0), y = 1 + hd_global_id(1);
    float came[WAYS], excess = 0, u = 0, v = 0;
#pragma unroll
    for (int way = 0; way < WAYS; way++) {
        came[way] = hd_at(now, way, y - way_y[way], x - way_x[way]);
        excess += came[way], u += (float)way_x[way] * came[way], v += (float)way_y[way] * came[way];
    }
#pragma unroll
    for (int way = 0; way < WAYS; way++) {
        float along = (float)way_x[way] * u + (float)way_y[way] * v;
        float balance = weights[way] * (excess + 3 * along + 4.5F * along * along - 1.5F * (u * u + v * v));
        hd_at(next, way, y, x) = came[way] + relaxation * (balance - came[way]);
    }
}

// A part of the velocity, over the lid's, at a point of the unit square.
static double speed_at(lattice seen, const int *ways, double x, double y) {
    double side = (double)hd_extent(seen, 1) - 2, sum = 0;
    x = fmin(fmax(x * side + 0.5, 1), side - 1e-6), y = fmin(fmax(y * side + 0.5, 1), side - 1e-6);
    for (int row = (int)y; row <= (int)y + 1; row++)
        for (int column = (int)x; column <= (int)x + 1; column++)
            for (int way = 0; way < WAYS; way++)
                sum += (1 - fabs(y - row)) * (1 - fabs(x - column)) * ways[way] * hd_at(seen, way, row, column);
    return sum / LID_SPEED;
}

// Along the vertical line through the centre. From table I of Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982).
static double distance_from_published(lattice seen) {
    static const double points[][2] = {{0.0547, -0.03717}, {0.1016, -0.06434}, {0.1719, -0.10150}, {0.2813, -0.15662},
                                       {0.4531, -0.21090}, {0.5, -0.20581},    {0.6172, -0.13641}, {0.7344, 0.00332},
                                       {0.8516, 0.23151},  {0.9531, 0.68717},  {0.9766, 0.84123}};
    double error = 0;
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        error = worse(error, fabs(speed_at(seen, way_x, 0.5, points[i][0]) - points[i][1]));
    return error;
}

// Colour is speed, and the bands lie between streamlines.
static bool save_picture(lattice seen, const char *path) {
    static unsigned char pixels[PICTURE_SIDE][PICTURE_SIDE][3];
    for (int column = 0; column < PICTURE_SIDE; column++) {
        double x = (column + 0.5) / PICTURE_SIDE, stream = 0;
        for (int row = 0; row < PICTURE_SIDE; row++) {
            double y = (row + 0.5) / PICTURE_SIDE, u = speed_at(seen, way_x, x, y), v = speed_at(seen, way_y, x, y);
            stream += u / PICTURE_SIDE;
            double heat = fmin(sqrt(hypot(u, v)), 1), light = (int)(50 * sqrt(fabs(stream))) % 2 ? 215 : 255;
            double colour[3] = {fmin(0.05 + 1.5 * heat, 1), 0.1 + 0.85 * heat * heat, 0.3 + 0.6 * heat * (1 - heat)};
            for (int c = 0; c < 3; c++) pixels[PICTURE_SIDE - 1 - row][column][c] = (unsigned char)(light * colour[c]);
        }
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = PICTURE_SIDE, .height = PICTURE_SIDE, .format = PNG_FORMAT_RGB};
    if (png_image_write_to_file(&image, path, 0, pixels, 0, NULL)) return printf("drew %s\n", path);
    fprintf(stderr, "cannot save %s: %s\n", path, image.message);
    return false;
}

int main(int argc, char **argv) {
    int side = read_number(argc, argv, 1, "the side", 128, 48, 1024);
    float viscosity = LID_SPEED * (float)side / REYNOLDS, relaxation = 1 / (3 * viscosity + 0.5F);
    hd_queue *q;
    lattice cells[2], seen;
    hd_check(hd_queue_create(&q, NULL));
    for (int i = 0; i < 2; i++) hd_check(hd_view_create(&cells[i], q, HD_DEVICE, "cells", WAYS, side + 2, side + 2));
    hd_check(hd_view_mirror(&seen, q, cells[0]));

    // The lid passes 25 times, and by then the flow has settled.
    for (int look = 1; look <= side; look++) {
        for (int step = 0; step < 250; step++) {
            hd_launch(q, hd_range(side + 2, 4), bounce, cells[step % 2], side);
            hd_launch(q, hd_range(side, side), stream_and_collide, cells[1 - step % 2], cells[step % 2], relaxation);
        }
        hd_check(hd_wait(q));
        show_progress((double)look / side);
    }
    hd_view_copy(q, seen, cells[0]);
    hd_check(hd_wait(q));

    int status = judge("Ghia, Ghia and Shin", distance_from_published(seen), 0.01);
    status |= !save_picture(seen, argc > 2 ? argv[2] : "cavity.png");
    hd_view_destroy(q, &cells[0]), hd_view_destroy(q, &cells[1]), hd_view_destroy(q, &seen);
    hd_queue_destroy(q);
    return status;
}
