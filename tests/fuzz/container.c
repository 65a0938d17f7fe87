// Any bytes as a container. Checksums are made right first, so that they do not shield the parser.
#include "image/container.h"
#include "image/container_header.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNPACKED_BYTES = 1 << 24 };

static void mend_checksum(char *bytes, size_t size) {
    hd_container_header header;
    if (size < sizeof header) return;
    memcpy(&header, bytes, sizeof header);
    if (header.index_bytes > size - sizeof header) return;
    size_t covered = offsetof(hd_container_header, index_bytes);
    header.checksum = hd_checksum(bytes + covered, sizeof header - covered + header.index_bytes);
    memcpy(bytes, &header, sizeof header);
}

static void use_image(hd_image image) {
    for (uint32_t v = 1; v < image.variable_count; v++)
        if (image.variables[v].offset - image.variables[v - 1].offset < image.variables[v - 1].bytes) abort();
    if (!image.target.architecture) return;
    if (!*hd_target_spell(image.target).text || !*hd_format_name(image.format)) abort();
    image.payload_checksum = hd_checksum(image.payload, image.payload_bytes);
    char *code;
    if (image.unpacked_bytes > MOST_UNPACKED_BYTES || hd_image_unpack(&image, &code) != HD_READ_OK) return;
    char *constants = malloc(image.constant_bytes + 1);
    hd_image_relocate(&image, code, 256, constants);
    free(constants);
    free(code);
}

// What the reader accepts must lie within the launch block, and be written and read again as the same.
static void check(const hd_container *container) {
    for (const hd_signature *kernel = container->kernels; kernel != container->kernels + container->kernel_count;
         kernel++) {
        if (kernel->argument_bytes > HD_MAX_ARGUMENT_BYTES) abort();
        for (uint32_t p = 0; p < kernel->parameter_count; p++)
            if ((uint64_t)kernel->parameters[p].offset + kernel->parameters[p].size > kernel->argument_bytes) abort();
    }
    bool knows_all = true;
    for (uint32_t i = 0; i < container->image_count; i++) {
        use_image(container->images[i]);
        knows_all &= container->images[i].target.architecture != NULL;
    }
    char *bytes;
    size_t size;
    if (!knows_all || !hd_container_write(container, &bytes, &size)) return;
    hd_container again;
    if (hd_container_read(bytes, size, &again) != HD_READ_OK || again.image_count != container->image_count ||
        again.kernel_count != container->kernel_count || strcmp(again.source, container->source) != 0)
        abort();
    hd_container_release(&again);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    char *bytes = memcpy(malloc(size ? size : 1), data, size);
    mend_checksum(bytes, size);
    hd_container container;
    if (hd_container_read(bytes, size, &container) == HD_READ_OK) check(&container);
    hd_container_release(&container);
    free(bytes);
    return 0;
}
