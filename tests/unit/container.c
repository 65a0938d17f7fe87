#include "../testing.h"

#include "image/container.h"
#include "image/container_header.h"

#include <stdlib.h>
#include <string.h>

static const char code[] = ".version 7.0 .target sm_80 .version 7.0 .target sm_80";

typedef struct {
    char *bytes;
    size_t size;
} stored;

static stored store_sample(void) {
    hd_parameter parameters[] = {{"a", "float *", 11, 0, 8, 400, 0, NULL},
                                 {"pair", "struct pair", 12, 8, 16, 0, 2, (uint32_t[]){0, 8}}};
    hd_signature kernels[] = {{"empty", 0, 0, NULL}, {"größe", 24, 2, parameters}};
    hd_kernel_traits traits[] = {{{"empty_plain", ""}, .item_cost = 1},
                                 {{"g_plain", "g_wide"},
                                  4,
                                  64,
                                  8,
                                  .item_cost = 9,
                                  .omitted_words = 5,
                                  .record_bytes = 404,
                                  .pack_items = 16,
                                  .least_chunk = 2}};
    hd_image images[] = {{hd_target_parse(HD_FAMILY_CPU, "x86-64-v3"), HD_FORMAT_NATIVE, .kernels = traits},
                         {hd_target_parse(HD_FAMILY_CUDA, "sm_80"), HD_FORMAT_PTX, 70, .kernels = traits,
                          .variable_count = 2, .variables = (hd_variable_slot[]){{"gain", 0, 4}, {"taps", 16, 20}}}};
    hd_shared_function functions[] = {{"strong", false}, {"weak", true}};
    assert_true(hd_image_pack(&images[1], code, strlen(code)));
    stored sample;
    assert_true(hd_container_write(&(hd_container){2, 2, kernels, images, .source = "sample.c", .link_id = 77,
                                                   .settings = "lines", .function_count = 2, .functions = functions},
                                   &sample.bytes, &sample.size));
    free((void *)images[1].payload);
    return sample;
}

static void check_sample(const void *bytes, size_t size) {
    hd_container read;
    assert_int_equal(hd_container_read(bytes, size, &read), HD_READ_OK);
    assert_true(read.kernel_count == 2 && read.image_count == 2);
    const hd_parameter *pair = &read.kernels[1].parameters[1];
    assert_string_equal(read.kernels[1].name, "größe");
    assert_string_equal(pair->type, "struct pair");
    assert_true(pair->fingerprint == 12 && pair->offset == 8 && pair->size == 16 && pair->pointer_offsets[1] == 8);
    const hd_image *ptx = &read.images[1];
    assert_string_equal(ptx->target.architecture->name, "sm_80");
    assert_string_equal(ptx->kernels[1].entries[HD_ENTRY_WIDE], "g_wide");
    assert_true(ptx->format == HD_FORMAT_PTX && ptx->isa_version == 70 && ptx->kernels[1].wide_items == 4);
    assert_true(ptx->kernels[1].wide_groups == 64 && ptx->kernels[1].item_bytes == 8 &&
                ptx->kernels[1].item_cost == 9 && ptx->payload_bytes < strlen(code));
    assert_true(read.kernels[1].parameters[0].result_bytes == 400 && ptx->kernels[1].record_bytes == 404 &&
                ptx->kernels[1].omitted_words == 5 && ptx->kernels[1].pack_items == 16 &&
                ptx->kernels[1].least_chunk == 2);
    assert_string_equal(ptx->variables[1].symbol, "taps");
    assert_true(ptx->variable_count == 2 && ptx->variables[1].offset == 16 && ptx->variables[1].bytes == 20);
    assert_string_equal(read.settings, "lines");
    assert_string_equal(read.functions[1].name, "weak");
    assert_true(read.link_id == 77 && read.function_count == 2 && !read.functions[0].is_weak &&
                read.functions[1].is_weak);
    char *unpacked;
    assert_int_equal(hd_image_unpack(ptx, &unpacked), HD_READ_OK);
    assert_string_equal(unpacked, code);
    free(unpacked);
    hd_container_release(&read);
}

TEST(a_container_reads_back) {
    stored sample = store_sample();
    assert_int_equal(sample.size % HD_CONTAINER_ALIGNMENT, 0);
    check_sample(sample.bytes, sample.size);
    free(sample.bytes);
}

// From an exact copy, so that a sanitizer sees any read past the end.
static hd_read_result read_all(const char *bytes, size_t size) {
    char *copy = memcpy(malloc(size ? size : 1), bytes, size);
    hd_container read;
    hd_read_result result = hd_container_read(copy, size, &read);
    for (uint32_t i = 0; i < read.image_count && result == HD_READ_OK; i++) {
        char *unpacked = NULL;
        if (read.images[i].format != HD_FORMAT_NATIVE) result = hd_image_unpack(&read.images[i], &unpacked);
        free(unpacked);
    }
    hd_container_release(&read);
    free(copy);
    return result;
}

TEST(every_flipped_bit_and_every_cut_is_noticed) {
    stored sample = store_sample();
    hd_container read;
    hd_container_read(sample.bytes, sample.size, &read);
    size_t used = (size_t)((const char *)read.images[1].payload - sample.bytes) + read.images[1].payload_bytes;
    hd_container_release(&read);
    for (size_t bit = 0; bit < 8 * used; bit++) {
        sample.bytes[bit / 8] = (char)(sample.bytes[bit / 8] ^ 1 << bit % 8);
        assert_int_equal(read_all(sample.bytes, sample.size), bit < 64 ? HD_READ_FOREIGN : HD_READ_DAMAGED);
        sample.bytes[bit / 8] = (char)(sample.bytes[bit / 8] ^ 1 << bit % 8);
    }
    for (size_t size = 0; size < sample.size; size++) assert_int_not_equal(read_all(sample.bytes, size), HD_READ_OK);
    free(sample.bytes);
}

TEST(nonsense_with_a_right_checksum_is_read_safely) {
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
        stored sample = store_sample();
        hd_container_header *header = (hd_container_header *)sample.bytes;
        for (int change = 0; change < 3; change++)
            sample.bytes[sizeof *header + random_below(header->index_bytes)] = (char)PICK(0, 1, 255, random_bits());
        size_t covered = offsetof(hd_container_header, index_bytes);
        header->checksum = hd_checksum(sample.bytes + covered, sizeof *header - covered + header->index_bytes);
        refused += read_all(sample.bytes, sample.size) == HD_READ_DAMAGED;
        free(sample.bytes);
    }
    assert_in_range(refused, 1000, 2999);
}

TEST(a_newer_version_is_told_from_damage) {
    stored sample = store_sample();
    hd_container_header *header = (hd_container_header *)sample.bytes;
    header->version_complement = ~++header->version;
    assert_int_equal(read_all(sample.bytes, sample.size), HD_READ_NEWER);
    assert_int_equal(hd_container_version(sample.bytes), HD_CONTAINER_VERSION + 1);
    free(sample.bytes);
}
