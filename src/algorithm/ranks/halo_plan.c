#include "algorithm/ranks/halo.h"
#include "runtime/arithmetic.h"
#include "runtime/views/shapes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { NOBODY = -1, BUFFER_ALIGNMENT = 256 };

#define REFUSE(...) hd_library_fail_(HD_ERROR_ARGUMENT, __VA_ARGS__)

// A direction is a step of -1, 0 or 1 in each dimension. MPI numbers a grid's ranks as C does an array's elements.
static int neighbour(const hd_grid_of_ranks_ *grid, const int direction[HD_MOST_RANK_]) {
    int rank = 0;
    for (int d = 0; d < grid->dimensions; d++) {
        int size = grid->sizes[d], place = grid->place[d] + direction[d];
        if (!grid->wraps[d] && (place < 0 || place >= size)) return NOBODY;
        rank = rank * size + (place + size) % size;
    }
    return rank;
}

static int beside(const hd_grid_of_ranks_ *grid, int dimension, int step) {
    int direction[HD_MOST_RANK_] = {0};
    direction[dimension] = step;
    return neighbour(grid, direction);
}

static hd_status check_own(const hd_grid_of_ranks_ *grid, const halo_shape *shape, const char *label) {
    if (grid->dimensions > (int)shape->rank)
        return REFUSE(
            "the ranks form a grid of %d dimensions, and the view '%s' has %u; cut it along no more than it has",
            grid->dimensions, label, shape->rank);
    if (shape->reach != HD_HALO_FACES && shape->reach != HD_HALO_CORNERS)
        return REFUSE("%d is no reach of a halo; give HD_HALO_FACES or HD_HALO_CORNERS", shape->reach);
    for (int d = 0; d < grid->dimensions; d++)
        if (!shape->width || shape->extents[d] / 3 < shape->width)
            return REFUSE(
                "a halo of width %td does not fit the view '%s' with extents %s; give a width of 1 or more, and three "
                "times that or more in dimension %d: the ghosts at both ends, and an edge to send",
                (ptrdiff_t)shape->width, label, hd_tuple_of((const ptrdiff_t *)shape->extents, shape->rank).text, d);
    return HD_OK;
}

static hd_status compare(const halo_shape *own, halo_shape other, int dimension, int rank, int other_rank) {
    hd_tuple others_extents = hd_tuple_of((const ptrdiff_t *)other.extents, other.rank);
    other.extents[dimension] = own->extents[dimension];
    if (memcmp(own, &other, sizeof other) == 0) return HD_OK;
#define SHAPE "rank %d has extents %s, elements of %zu bytes and a halo of width %zu %s corners"
    return hd_library_fail_(HD_ERROR_RANKS,
                            SHAPE ", but " SHAPE "; as neighbours in dimension %d, they may differ only in that extent",
                            rank, hd_tuple_of((const ptrdiff_t *)own->extents, own->rank).text, own->item_bytes,
                            own->width, own->reach ? "with" : "without", other_rank, others_extents.text,
                            other.item_bytes, other.width, other.reach ? "with" : "without", dimension);
}

// Each rank hears from the next in each dimension. Diagonal neighbours then agree too.
static hd_status compare_with_neighbours(const hd_ranks_ *ranks, const hd_grid_of_ranks_ *grid, halo_shape own) {
    hd_status status = HD_OK;
    for (int d = 0; d < grid->dimensions; d++) {
        halo_shape next;
        hd_message_ messages[] = {{&next, sizeof next, false, beside(grid, d, 1), .tag = d},
                                  {&own, sizeof own, true, beside(grid, d, -1), .tag = d}};
        for (int i = 0; i < 2; i++)
            if (messages[i].peer != NOBODY) TRY(hd_check_mpi(ranks->post(ranks->communicator, &messages[i])));
        for (int i = 0; i < 2; i++)
            if (messages[i].peer != NOBODY) TRY(hd_check_mpi(ranks->finish(&messages[i])));
        if (status == HD_OK && messages[0].peer != NOBODY)
            status = compare(&own, next, d, grid->rank, messages[0].peer);
    }
    return status;
}

// With corners, a side also takes in the ghosts that no rank fills: they hold the boundary's values, which a diagonal
// stencil reads.
static halo_side side_towards(const hd_grid_of_ranks_ *grid, const halo_shape *shape,
                              const int direction[HD_MOST_RANK_]) {
    halo_side side = {.bytes = shape->item_bytes};
    size_t width = shape->width;
    for (int d = 0; d < (int)shape->rank; d++) {
        size_t extent = shape->extents[d];
        if (d >= grid->dimensions) {
            side.extents[d] = extent;
        } else if (direction[d]) {
            side.extents[d] = width;
            side.edge[d] = direction[d] < 0 ? width : extent - 2 * width;
            side.ghosts[d] = direction[d] < 0 ? 0 : extent - width;
        } else {
            bool has_corners = shape->reach == HD_HALO_CORNERS;
            side.edge[d] = side.ghosts[d] = has_corners && beside(grid, d, -1) == NOBODY ? 0 : width;
            side.extents[d] = extent - side.edge[d] - (has_corners && beside(grid, d, 1) == NOBODY ? 0 : width);
        }
        side.bytes *= side.extents[d];
    }
    return side;
}

// A direction's number has its steps as digits, so the opposite one's counts from the other end. They are the messages'
// tags.
static hd_status list_sides(hd_halo *halo, const hd_grid_of_ranks_ *grid) {
    int directions = 1;
    for (int d = 0; d < grid->dimensions; d++) directions *= 3;
    halo->sides = calloc((size_t)directions, sizeof *halo->sides);
    if (!halo->sides) return hd_library_fail_(HD_ERROR_MEMORY, "the host is out of memory; free some");
    for (int number = 0; number < directions; number++) {
        int direction[HD_MOST_RANK_] = {0}, steps = 0;
        for (int d = 0, digits = number; d < grid->dimensions; d++, digits /= 3)
            steps += abs(direction[d] = digits % 3 - 1);
        int peer = neighbour(grid, direction);
        if (!steps || peer == NOBODY || (steps > 1 && halo->shape.reach == HD_HALO_FACES)) continue;
        halo_side side = side_towards(grid, &halo->shape, direction);
        if (side.bytes > INT_MAX)
            return REFUSE("a face of this halo has %zu bytes, and the limit is %d; cut the array along more dimensions",
                          side.bytes, INT_MAX);
        side.offset = halo->half_bytes;
        side.send = (hd_message_){.is_send = true, peer, number};
        side.receive = (hd_message_){.is_send = false, peer, directions - 1 - number};
        halo->half_bytes += hd_round_up(side.bytes, BUFFER_ALIGNMENT);
        halo->sides[halo->side_count++] = side;
    }
    return HD_OK;
}

static hd_status take_buffer(hd_halo *halo, hd_space space, char **buffer) {
    *buffer = hd_alloc(halo->queue, space, hd_max(2 * halo->half_bytes, 1));
    return *buffer ? hd_set_label(*buffer, "halo") : HD_ERROR_MEMORY;
}

static hd_status prepare(hd_halo *halo, const hd_grid_of_ranks_ *grid) {
    bool reaches;
    TRY(hd_ask_if_mpi_reaches(halo->queue, &reaches));
    TRY(list_sides(halo, grid));
    TRY(take_buffer(halo, HD_DEVICE, &halo->packed));
    if (reaches) return HD_OK;
    TRY(take_buffer(halo, HD_HOST, &halo->stage));
    return hd_queue_create(&halo->stage_queue, hd_queue_device_id(halo->queue));
}

static hd_status create(hd_halo **out, hd_queue *queue, size_t width, hd_halo_reach reach, hd_ranks_ ranks,
                        hd_any_view_ view) {
    if (out) *out = NULL;
    hd_grid_of_ranks_ grid;
    TRY(hd_describe_ranks(&ranks, "hd_halo_create", &grid));
    halo_shape shape = {.item_bytes = view.item_bytes, width, view.rank, reach};
    memcpy(shape.extents, view.extents, view.rank * sizeof *view.extents);

    hd_halo *halo = malloc(sizeof *halo);
    hd_status status = check_own(&grid, &shape, hd_view_label_(view.tag));
    if (!out || !queue)
        status = REFUSE("hd_halo_create was given NULL; pass it the address of an hd_halo *, and a queue");
    if (!halo) status = hd_library_fail_(HD_ERROR_MEMORY, "the host is out of memory; free some");
    status = hd_agree(&ranks, grid.rank, status, NULL) ?: hd_check_mpi(ranks.duplicate(&ranks.communicator));
    if (status != HD_OK || !halo || !out) {
        free(halo);
        return status;
    }
    *halo = (hd_halo){queue, ranks, .shape = shape};
    status = hd_agree(&ranks, grid.rank, compare_with_neighbours(&ranks, &grid, shape) ?: prepare(halo, &grid), NULL);
    if (status == HD_OK)
        *out = halo;
    else
        hd_halo_destroy(halo);
    return status;
}

hd_status hd_halo_create_(hd_halo **out, hd_queue *queue, hd_ranks_ ranks, hd_any_view_ view, size_t width,
                          hd_halo_reach reach) {
    return TRACED(HD_TRACE_WAIT, "hd_halo_create", create, out, queue, width, reach, ranks, view);
}

void hd_halo_destroy(hd_halo *halo) {
    if (!halo) return;
    if (halo->has_begun) hd_halo_end(halo);
    hd_queue_destroy(halo->stage_queue);
    hd_free(halo->queue, halo->packed);
    hd_free(halo->queue, halo->stage);
    halo->ranks.release(halo->ranks.communicator);
    free(halo->sides);
    free(halo);
}
