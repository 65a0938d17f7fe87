#include "generator.h"

#include "../split_mix.h"

static uint64_t state;

void seed_random(uint64_t seed) { state = split_mix(&seed); }
uint64_t random_bits(void) { return split_mix(&state); }
unsigned below(size_t limit) { return (unsigned)(random_bits() % limit); }
bool one_in(unsigned chances) { return below(chances) == 0; }
