// hd_view_copy between layouts, beside hd_copy of as many bytes.
#include "../choice.h"
#include "harness.h"

typedef enum { WHOLE, INTERIOR, TURNED } arrangement;

typedef struct {
    arrangement source;
    size_t side, item_bytes;
    void *out, *in;
} square;

static size_t margin_of(const square *of) { return of->source == INTERIOR; }

#define COPY(T)                                                                                             \
    static void copy_##T(const square *of) {                                                                \
        size_t margin = margin_of(of), inner = of->side - 2 * margin;                                       \
        HD_STRIDED_VIEW(T, 2) out, in;                                                                      \
        hd_check(hd_view_wrap(&out, queue, "out", of->out, inner, inner));                                  \
        hd_check(hd_view_wrap(&in, queue, "in", of->in, of->side, of->side));                               \
        hd_check(hd_view_slice(&in, in, hd_span(margin, margin + inner), hd_span(margin, margin + inner))); \
        if (of->source == TURNED) hd_check(hd_view_permute(&in, in, 1, 0));                                 \
        hd_view_copy(queue, out, in);                                                                       \
    }
COPY(float)
COPY(double)

static void queue_copy(const void *job) {
    const square *of = job;
    if (of->source == WHOLE)
        hd_copy(queue, of->out, of->in, of->side * of->side * of->item_bytes);
    else
        (of->item_bytes == sizeof(float) ? copy_float : copy_double)(of);
}

static int expected(const void *job, size_t i) {
    const square *of = job;
    size_t margin = margin_of(of), inner = of->side - 2 * margin, row = i / inner + margin, column = i % inner + margin;
    return value_at(of->source == TURNED ? column * of->side + row : row * of->side + column);
}

static void run(const char *work, size_t side, size_t item_bytes) {
    static const char *const names[] = {[WHOLE] = "", [INTERIOR] = "_interior", [TURNED] = "_transpose"};
    void *out = peer_allocate(side * side * item_bytes), *in = new_input(side * side, item_bytes);
    square jobs[3];
    variant variants[3];
    for (arrangement a = WHOLE; a <= TURNED; a++) {
        jobs[a] = (square){a, side, item_bytes, out, in};
        size_t inner = side - 2 * margin_of(&jobs[a]);
        variants[a] = (variant){names[a], queue_copy, &jobs[a], 2.0 * (double)(inner * inner * item_bytes)};
        check(&variants[a], out, inner * inner, item_bytes, expected);
    }
    measure(work, variants, 3);
    peer_release(out);
    peer_release(in);
}

void run_copies(unsigned size, char **chosen) {
    size_t side = (size_t)1 << size / 2;
    if (is_chosen(chosen, "copy_float")) run("copy_float", side, sizeof(float));
    if (is_chosen(chosen, "copy_double")) run("copy_double", side, sizeof(double));
    if (is_chosen(chosen, "copy_float_odd")) run("copy_float_odd", side - 3, sizeof(float));
}
