#include "image/container.h"
#include "image/container_header.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// Higher levels cost compile time and gain a few percent.
enum { COMPRESSION_LEVEL = 6 };

bool hd_image_pack(hd_image *image, const void *code, size_t size) {
    size_t capacity = ZSTD_compressBound(size);
    void *payload = malloc(capacity);
    if (!payload) return false;
    size_t packed = ZSTD_compress(payload, capacity, code, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(packed)) {
        free(payload);
        return false;
    }
    image->payload = payload;
    image->payload_bytes = packed;
    image->payload_checksum = hd_checksum(payload, packed);
    image->unpacked_bytes = size;
    return true;
}

static void put_u32(FILE *out, uint32_t value) { fwrite(&value, sizeof value, 1, out); }
static void put_u64(FILE *out, uint64_t value) { fwrite(&value, sizeof value, 1, out); }
static void put_text(FILE *out, const char *text) { fwrite(text, 1, strlen(text) + 1, out); }

static void put_signature(FILE *out, const hd_signature *kernel) {
    put_text(out, kernel->name);
    put_u32(out, kernel->argument_bytes);
    put_u32(out, kernel->parameter_count);
    for (uint32_t p = 0; p < kernel->parameter_count; p++) {
        const hd_parameter *parameter = &kernel->parameters[p];
        put_text(out, parameter->name);
        put_text(out, parameter->type);
        put_u64(out, parameter->fingerprint);
        put_u32(out, parameter->offset);
        put_u32(out, parameter->size);
        put_u32(out, parameter->result_bytes);
        put_u32(out, parameter->pointer_count);
        for (uint32_t i = 0; i < parameter->pointer_count; i++) put_u32(out, parameter->pointer_offsets[i]);
    }
}

static void put_image(FILE *out, const hd_image *image, uint32_t kernel_count) {
    put_u32(out, image->target.architecture->family);
    put_text(out, hd_target_spell(image->target).text);
    put_u32(out, image->format);
    put_u32(out, image->isa_version);
    put_u32(out, image->features);
    put_text(out, image->driver_options ? image->driver_options : "");
    put_u64(out, image->payload_bytes);
    put_u64(out, image->payload_checksum);
    put_u64(out, image->unpacked_bytes);
    put_u64(out, image->constant_bytes);
    put_u32(out, image->relocation_count);
    put_u32(out, image->variable_count);
    for (uint32_t v = 0; v < image->variable_count; v++) {
        put_text(out, image->variables[v].symbol);
        put_u64(out, image->variables[v].offset);
        put_u64(out, image->variables[v].bytes);
    }
    for (uint32_t k = 0; k < kernel_count; k++) {
        const hd_kernel_traits *traits = &image->kernels[k];
        for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) put_text(out, traits->entries[kind]);
        put_u32(out, traits->wide_items);
        put_u32(out, traits->wide_groups);
        put_u32(out, traits->item_bytes);
        put_u32(out, traits->item_cost);
        put_u32(out, traits->uses);
        put_u32(out, traits->omitted_words);
        put_u32(out, traits->group_limit);
        put_u32(out, traits->subgroup_size);
        put_u32(out, traits->local_bytes);
        put_u32(out, traits->spare_bytes);
        put_u32(out, traits->spare_item_bytes);
        put_u32(out, traits->record_bytes);
        put_u32(out, traits->pack_items);
        put_u32(out, traits->least_chunk);
    }
}

static void put_link_part(FILE *out, const hd_container *container) {
    put_u64(out, container->link_id);
    put_text(out, container->settings ? container->settings : "");
    put_u32(out, container->function_count);
    for (uint32_t f = 0; f < container->function_count; f++) {
        put_text(out, container->functions[f].name);
        put_u32(out, container->functions[f].is_weak);
    }
}

bool hd_container_write(const hd_container *container, char **bytes, size_t *size) {
    FILE *out = open_memstream(bytes, size);
    if (!out) return false;

    hd_container_header header = {.version = HD_CONTAINER_VERSION, .version_complement = ~HD_CONTAINER_VERSION};
    memcpy(header.magic, HD_CONTAINER_MAGIC, sizeof header.magic);
    fwrite(&header, sizeof header, 1, out);

    put_text(out, container->source);
    put_u32(out, container->kernel_count);
    for (uint32_t k = 0; k < container->kernel_count; k++) put_signature(out, &container->kernels[k]);
    put_u32(out, container->image_count);
    for (uint32_t i = 0; i < container->image_count; i++)
        put_image(out, &container->images[i], container->kernel_count);
    put_link_part(out, container);
    size_t index_end = (size_t)ftell(out);

    for (const hd_image *image = container->images; image != container->images + container->image_count; image++)
        if (image->payload_bytes) fwrite(image->payload, 1, image->payload_bytes, out);
    static const char padding[HD_CONTAINER_ALIGNMENT];
    fwrite(padding, 1, -(size_t)ftell(out) % HD_CONTAINER_ALIGNMENT, out);

    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(*bytes);
        return false;
    }

    header.index_bytes = index_end - sizeof header;
    header.total_bytes = *size;
    memcpy(*bytes, &header, sizeof header);
    size_t covered = offsetof(hd_container_header, index_bytes);
    header.checksum = hd_checksum(*bytes + covered, index_end - covered);
    memcpy(*bytes, &header, sizeof header);
    return true;
}
