// Draws part of the Mandelbrot set with a two-dimensional kernel, and saves it as a PNG.
//   heddle-cc -O2 --target-cuda fractal.c -o fractal -lpng && ./fractal picture.png
#include <heddle.h>
#include <math.h>
#include <png.h>
#include <stdint.h>
#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 720, MOST_STEPS = 600 };

typedef struct {
    double x, y, width;
} window;

typedef struct {
    uint8_t red, green, blue;
} pixel;

// Helpers need no mark.
static int escape_steps(double cx, double cy) {
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < MOST_STEPS && x * x + y * y < 4; steps++) {
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return steps;
}

static pixel shade(int steps) {
    double t = sqrt((double)steps / MOST_STEPS), u = 1 - t;
    return (pixel){(uint8_t)(255 * 9 * u * t * t * t), (uint8_t)(255 * 15 * u * u * t * t),
                   (uint8_t)(255 * 8.5 * u * u * u * t)};
}

HD_KERNEL void draw(window view, pixel *picture) {
    size_t column = hd_global_id(0), row = hd_global_id(1);
    double scale = view.width / WIDTH;
    double x = view.x + ((double)column - WIDTH / 2.0) * scale, y = view.y - ((double)row - HEIGHT / 2.0) * scale;
    picture[row * WIDTH + column] = shade(escape_steps(x, y));
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "fractal.png";
    static pixel picture[WIDTH * HEIGHT];
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    pixel *on_device = hd_alloc(q, HD_DEVICE, sizeof picture);
    hd_check(on_device ? HD_OK : HD_ERROR_MEMORY);

    hd_launch(q, hd_range(WIDTH, HEIGHT), draw, (window){-0.7453, 0.1127, 0.012}, on_device);
    hd_copy(q, picture, on_device, sizeof picture);
    hd_free(q, on_device);
    hd_check(hd_wait(q));

    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGB};
    int is_saved = png_image_write_to_file(&image, path, 0, picture, 0, NULL);
    if (is_saved)
        printf("Drew %s on %s.\n", path, hd_queue_device_id(q));
    else
        fprintf(stderr, "cannot save %s: %s\n", path, image.message);
    hd_queue_destroy(q);
    return !is_saved;
}
