// The order of a range's items on the CPU. A stencil reads each layer of a 3-D range three times or more, and a large
// layer has left the core's cache by then. So a slab of layers is walked one band of rows at a time.
#pragma once

#include "runtime/arithmetic.h"

enum { HD_BAND_ITEMS = 8192, HD_LEAST_BAND_ROWS = 8, HD_SLAB_LAYERS = 32 };

typedef struct {
    uint64_t begin, end;
} hd_item_run;

// The adjacent items that stand in this order from `place` on, up to `end` at most.
static inline hd_item_run hd_run_in_bands(const uint64_t size[3], uint64_t place, uint64_t end) {
    uint64_t layer = size[0] * size[1];
    if (size[2] == 1 || layer <= 2UL * HD_BAND_ITEMS || size[1] <= HD_LEAST_BAND_ROWS) return (hd_item_run){place, end};
    uint64_t band = hd_max(HD_BAND_ITEMS / size[0], HD_LEAST_BAND_ROWS) * size[0];
    uint64_t first_layer = place / layer / HD_SLAB_LAYERS * HD_SLAB_LAYERS, in_slab = place - first_layer * layer;
    uint64_t layers = hd_min(HD_SLAB_LAYERS, size[2] - first_layer);
    uint64_t band_start = in_slab / layers / band * band, in_band = in_slab - band_start * layers;
    band = hd_min(band, layer - band_start);
    uint64_t begin = (first_layer + in_band / band) * layer + band_start + in_band % band;
    return (hd_item_run){begin, begin + hd_min(band - in_band % band, end - place)};
}
