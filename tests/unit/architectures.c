#include "../testing.h"

#include "image/architectures.h"

static unsigned rank(const char *name, hd_format format, unsigned level) {
    return hd_architecture_rank(hd_architecture_find(HD_FAMILY_CUDA, name), format, level);
}

TEST(images_fit_by_nvidias_rules) {
    static const struct {
        const char *name;
        unsigned device;
        bool ptx, cubin;
    } cases[] = {
        {"sm_80", 80, true, true},      {"sm_80", 86, true, true},      {"sm_80", 90, true, false},
        {"sm_86", 80, false, false},    {"sm_80", 87, true, false},     {"sm_87", 89, true, false},
        {"sm_50", 121, true, false},    {"sm_90a", 90, true, true},     {"sm_90a", 100, false, false},
        {"sm_100a", 103, false, false}, {"sm_100f", 103, true, true},   {"sm_100f", 101, false, false},
        {"sm_100f", 120, false, false}, {"sm_103f", 100, false, false}, {"sm_120f", 121, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(rank(cases[i].name, HD_FORMAT_PTX, cases[i].device) > 0, cases[i].ptx);
        assert_int_equal(rank(cases[i].name, HD_FORMAT_CUBIN, cases[i].device) > 0, cases[i].cubin);
    }
}

TEST(the_nearest_and_most_specific_image_wins) {
    assert_true(rank("sm_90", HD_FORMAT_CUBIN, 90) > rank("sm_90", HD_FORMAT_PTX, 90));
    assert_true(rank("sm_90a", HD_FORMAT_PTX, 90) > rank("sm_90", HD_FORMAT_CUBIN, 90));
    assert_true(rank("sm_86", HD_FORMAT_PTX, 89) > rank("sm_80", HD_FORMAT_CUBIN, 89));
    assert_true(rank("sm_100a", HD_FORMAT_PTX, 100) > rank("sm_100f", HD_FORMAT_CUBIN, 100));
}

TEST(the_suggested_architecture_fits) {
    for (unsigned level = 50; level < 150; level++)
        assert_true(hd_architecture_rank(hd_architecture_for_level(HD_FAMILY_CUDA, level), HD_FORMAT_PTX, level));
    assert_null(hd_architecture_for_level(HD_FAMILY_CUDA, 37));
}
