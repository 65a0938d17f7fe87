#include "image/container.h"
#include "image/container_header.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// After its first failure a cursor gives zeros and empty strings, so that callers check once, at the end.
typedef struct {
    const char *at;
    size_t left;
    hd_read_result result;
} cursor;

static bool require(cursor *in, bool condition) {
    if (!condition && in->result == HD_READ_OK) in->result = HD_READ_DAMAGED;
    return in->result == HD_READ_OK;
}

static const char *take(cursor *in, size_t bytes) {
    if (!require(in, bytes <= in->left)) return NULL;
    in->at += bytes;
    in->left -= bytes;
    return in->at - bytes;
}

static uint64_t take_number(cursor *in, size_t bytes) {
    uint64_t value = 0;
    const char *start = take(in, bytes);
    if (start) memcpy(&value, start, bytes);
    return value;
}

static uint32_t take_u32(cursor *in) { return (uint32_t)take_number(in, sizeof(uint32_t)); }
static uint64_t take_u64(cursor *in) { return take_number(in, sizeof(uint64_t)); }

static const char *take_text(cursor *in) {
    const char *start = take(in, strnlen(in->at, in->left) + 1);
    return start ? start : "";
}

// Every element takes at least a byte of the index, which bounds what a false count can make us allocate.
static void *make_array(cursor *in, uint32_t *count, size_t element_bytes) {
    void *array = NULL;
    if (*count && require(in, *count <= in->left)) {
        array = calloc(*count, element_bytes);
        if (!array) in->result = HD_READ_NO_MEMORY;
    }
    if (!array) *count = 0;
    return array;
}

static void take_parameter(cursor *in, hd_parameter *parameter, uint32_t argument_bytes) {
    parameter->name = take_text(in);
    parameter->type = take_text(in);
    parameter->fingerprint = take_u64(in);
    parameter->offset = take_u32(in);
    parameter->size = take_u32(in);
    require(in, (uint64_t)parameter->offset + parameter->size <= argument_bytes);
    parameter->result_bytes = take_u32(in);
    require(in, !parameter->result_bytes || parameter->size == sizeof(void *));
    parameter->pointer_count = take_u32(in);
    parameter->pointer_offsets = make_array(in, &parameter->pointer_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < parameter->pointer_count; i++) {
        parameter->pointer_offsets[i] = take_u32(in);
        require(in, parameter->pointer_offsets[i] + sizeof(void *) <= parameter->size);
    }
}

static void take_signature(cursor *in, hd_signature *kernel) {
    kernel->name = take_text(in);
    kernel->argument_bytes = take_u32(in);
    require(in, kernel->argument_bytes <= HD_MAX_ARGUMENT_BYTES);
    kernel->parameter_count = take_u32(in);
    kernel->parameters = make_array(in, &kernel->parameter_count, sizeof(hd_parameter));
    for (uint32_t p = 0; p < kernel->parameter_count; p++)
        take_parameter(in, &kernel->parameters[p], kernel->argument_bytes);
}

static void take_variables(cursor *in, hd_image *image) {
    image->variable_count = take_u32(in);
    image->variables = make_array(in, &image->variable_count, sizeof(hd_variable_slot));
    uint64_t end = 0;
    for (uint32_t v = 0; v < image->variable_count; v++) {
        hd_variable_slot *slot = &image->variables[v];
        slot->symbol = take_text(in);
        slot->offset = take_u64(in);
        slot->bytes = take_u64(in);
        require(in, slot->offset >= end && !__builtin_add_overflow(slot->offset, slot->bytes, &end));
    }
}

static void take_image(cursor *in, cursor *payloads, hd_image *image, uint32_t kernel_count) {
    uint32_t family = take_u32(in);
    const char *architecture = take_text(in);
    uint32_t format = take_u32(in);
    image->isa_version = take_u32(in);
    image->features = take_u32(in);
    image->driver_options = take_text(in);
    if (family < HD_FAMILY_COUNT && format < HD_FORMAT_COUNT && image->features < 1U << HD_FEATURE_COUNT)
        image->target = hd_target_parse((hd_family_id)family, architecture);
    image->format = format < HD_FORMAT_COUNT ? (hd_format)format : HD_FORMAT_COUNT;
    require(in, format == HD_FORMAT_BITCODE || (family == HD_FAMILY_CPU) == (format == HD_FORMAT_NATIVE));
    image->payload_bytes = take_u64(in);
    image->payload_checksum = take_u64(in);
    image->unpacked_bytes = take_u64(in);
    image->constant_bytes = take_u64(in);
    image->relocation_count = take_u32(in);
    require(in, image->constant_bytes <= image->unpacked_bytes &&
                    image->relocation_count <= (image->unpacked_bytes - image->constant_bytes) / sizeof(uint64_t));
    image->payload = take(payloads, image->payload_bytes);
    require(in, image->payload);
    take_variables(in, image);

    image->kernels = make_array(in, &kernel_count, sizeof(hd_kernel_traits));
    for (uint32_t k = 0; k < kernel_count; k++) {
        hd_kernel_traits *traits = &image->kernels[k];
        for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) traits->entries[kind] = take_text(in);
        traits->wide_items = take_u32(in);
        traits->wide_groups = take_u32(in);
        traits->item_bytes = take_u32(in);
        traits->item_cost = take_u32(in);
        traits->uses = take_u32(in);
        traits->omitted_words = take_u32(in);
        traits->group_limit = take_u32(in);
        traits->subgroup_size = take_u32(in);
        traits->local_bytes = take_u32(in);
        traits->spare_bytes = take_u32(in);
        traits->spare_item_bytes = take_u32(in);
        traits->record_bytes = take_u32(in);
        traits->pack_items = take_u32(in);
        traits->least_chunk = take_u32(in);
        require(in, !traits->pack_items || traits->least_chunk > 0);
        require(in, !*traits->entries[HD_ENTRY_WIDE] || traits->wide_items > 0);
    }
}

static void take_link_part(cursor *in, hd_container *container) {
    container->link_id = take_u64(in);
    container->settings = take_text(in);
    container->function_count = take_u32(in);
    container->functions = make_array(in, &container->function_count, sizeof(hd_shared_function));
    for (uint32_t f = 0; f < container->function_count; f++) {
        container->functions[f].name = take_text(in);
        container->functions[f].is_weak = take_u32(in);
    }
}

const char *hd_feature_name(unsigned bit) {
    static const char *const names[HD_FEATURE_COUNT] = {"double", "_Float16", "64-bit atomics"};
    return names[bit];
}

uint32_t hd_container_version(const void *bytes) {
    hd_container_header header;
    memcpy(&header, bytes, sizeof header);
    return header.version;
}

static hd_read_result check_header(const char *bytes, size_t size, hd_container_header *header) {
    if (size < sizeof header->magic || memcmp(bytes, HD_CONTAINER_MAGIC, sizeof header->magic) != 0)
        return HD_READ_FOREIGN;
    if (size < sizeof *header) return HD_READ_DAMAGED;
    memcpy(header, bytes, sizeof *header);
    if (header->version != ~header->version_complement || header->version == 0) return HD_READ_DAMAGED;
    if (header->version > HD_CONTAINER_VERSION) return HD_READ_NEWER;
    if (header->total_bytes > size || header->total_bytes < sizeof *header ||
        header->index_bytes > header->total_bytes - sizeof *header)
        return HD_READ_DAMAGED;
    size_t covered = offsetof(hd_container_header, index_bytes);
    uint64_t checksum = hd_checksum(bytes + covered, sizeof *header - covered + header->index_bytes);
    return checksum == header->checksum ? HD_READ_OK : HD_READ_DAMAGED;
}

hd_read_result hd_container_read(const void *bytes, size_t size, hd_container *out) {
    *out = (hd_container){0};
    hd_container_header header;
    hd_read_result result = check_header(bytes, size, &header);
    if (result != HD_READ_OK) return result;

    cursor index = {(const char *)bytes + sizeof header, header.index_bytes, HD_READ_OK};
    cursor payloads = {index.at + index.left, header.total_bytes - sizeof header - index.left, HD_READ_OK};
    out->source = take_text(&index);
    out->kernel_count = take_u32(&index);
    out->kernels = make_array(&index, &out->kernel_count, sizeof(hd_signature));
    for (uint32_t k = 0; k < out->kernel_count; k++) take_signature(&index, &out->kernels[k]);
    out->image_count = take_u32(&index);
    out->images = make_array(&index, &out->image_count, sizeof(hd_image));
    for (uint32_t i = 0; i < out->image_count; i++) take_image(&index, &payloads, &out->images[i], out->kernel_count);
    take_link_part(&index, out);
    require(&index, index.left == 0);
    out->stored_bytes = header.total_bytes;
    return index.result;
}

void hd_container_release(hd_container *container) {
    for (uint32_t k = 0; k < container->kernel_count; k++) {
        hd_signature *kernel = &container->kernels[k];
        for (uint32_t p = 0; p < kernel->parameter_count; p++) free(kernel->parameters[p].pointer_offsets);
        free(kernel->parameters);
    }
    for (uint32_t i = 0; i < container->image_count; i++) {
        free(container->images[i].kernels);
        free(container->images[i].variables);
    }
    free(container->functions);
    free(container->kernels);
    free(container->images);
    *container = (hd_container){0};
}

static uint64_t relocation_at(const hd_image *image, const char *unpacked, uint32_t index) {
    uint64_t offset;
    memcpy(&offset, unpacked + hd_code_bytes(image) + image->constant_bytes + index * sizeof offset, sizeof offset);
    return offset;
}

static bool has_sound_relocations(const hd_image *image, const char *unpacked) {
    for (uint32_t i = 0; i < image->relocation_count; i++)
        if (image->constant_bytes < sizeof(uint64_t) ||
            relocation_at(image, unpacked, i) > image->constant_bytes - sizeof(uint64_t))
            return false;
    return true;
}

void hd_image_relocate(const hd_image *image, const char *unpacked, uint64_t address, char *constants) {
    memcpy(constants, unpacked + hd_code_bytes(image), image->constant_bytes);
    for (uint32_t i = 0; i < image->relocation_count; i++) {
        uint64_t value;
        memcpy(&value, constants + relocation_at(image, unpacked, i), sizeof value);
        value += address;
        memcpy(constants + relocation_at(image, unpacked, i), &value, sizeof value);
    }
}

hd_read_result hd_image_unpack(const hd_image *image, char **code) {
    if (hd_checksum(image->payload, image->payload_bytes) != image->payload_checksum ||
        image->unpacked_bytes >= ZSTD_CONTENTSIZE_ERROR ||
        ZSTD_getFrameContentSize(image->payload, image->payload_bytes) != image->unpacked_bytes)
        return HD_READ_DAMAGED;
    char *buffer = malloc(image->unpacked_bytes + 1);
    if (!buffer) return HD_READ_NO_MEMORY;
    if (ZSTD_decompress(buffer, image->unpacked_bytes, image->payload, image->payload_bytes) != image->unpacked_bytes ||
        !has_sound_relocations(image, buffer)) {
        free(buffer);
        return HD_READ_DAMAGED;
    }
    buffer[image->unpacked_bytes] = '\0';
    *code = buffer;
    return HD_READ_OK;
}
