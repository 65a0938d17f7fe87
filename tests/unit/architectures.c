#include "../testing.h"

#include "image/architectures.h"

static unsigned rank(const char *name, hd_format format, unsigned level) {
    return hd_target_rank(hd_target_parse(HD_FAMILY_CUDA, name), format, level, (hd_modes){0});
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
        assert_true(rank(hd_architecture_for_level(HD_FAMILY_CUDA, level)->name, HD_FORMAT_PTX, level));
    assert_null(hd_architecture_for_level(HD_FAMILY_CUDA, 37));
}

static unsigned amd_rank(const char *image, const char *device) {
    hd_target built = hd_target_parse(HD_FAMILY_HIP, image), found = hd_target_parse(HD_FAMILY_HIP, device);
    assert_true(built.architecture && found.architecture);
    return hd_target_rank(built, HD_FORMAT_HSACO, found.architecture->level, found.modes);
}

TEST(images_fit_by_amds_rules) {
    static const struct {
        const char *image, *device;
        bool fits;
    } cases[] = {
        {"gfx1030", "gfx1030", true},
        {"gfx1030", "gfx1032", false},
        {"gfx10-3-generic", "gfx1032", true},
        {"gfx10-3-generic", "gfx1100", false},
        {"gfx11-generic", "gfx1151", true},
        {"gfx9-generic", "gfx90c:xnack-", true},
        {"gfx9-generic", "gfx90a:sramecc+:xnack-", false},
        {"gfx9-4-generic:xnack+", "gfx950:sramecc+:xnack+", true},
        {"gfx942", "gfx950:sramecc+:xnack-", false},
        {"gfx90a", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:xnack-", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:xnack+", "gfx90a:sramecc+:xnack-", false},
        {"gfx90a:xnack-:sramecc-", "gfx90a:sramecc+:xnack-", false},
        {"gfx90a:xnack-", "gfx90a", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(amd_rank(cases[i].image, cases[i].device) > 0, cases[i].fits);
    assert_true(amd_rank("gfx1100", "gfx1100") > amd_rank("gfx11-generic", "gfx1100"));
    assert_true(amd_rank("gfx942", "gfx942:xnack-") > amd_rank("gfx9-4-generic:xnack-", "gfx942:xnack-"));
    assert_true(amd_rank("gfx90a:xnack-", "gfx90a:xnack-") > amd_rank("gfx90a", "gfx90a:xnack-"));
    assert_null(hd_architecture_for_level(HD_FAMILY_HIP, 0x1037));
}

TEST(targets_have_one_spelling) {
    assert_string_equal(hd_target_spell(hd_target_parse(HD_FAMILY_HIP, "GFX90A:XNACK+:sramecc-")).text,
                        "gfx90a:sramecc-:xnack+");
    static const char *const wrong[] = {
        "gfx90a:", "gfx90a:xnack", "gfx90a:xnack+:xnack-", "gfx1100:xnack+", "gfx900:sramecc+", "gfx90a:xnack+x",
        ":xnack+", "gfx90"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_null(hd_target_parse(HD_FAMILY_HIP, wrong[i]).architecture);
}
