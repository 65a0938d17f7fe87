#include "compiler/support/containers.h"

#include "compiler/support/report.h"

container_list split_containers(buffer bytes) {
    container_list found = {0};
    for (size_t at = 0; at < bytes.size;) {
        if (!bytes.data[at]) {
            at++;
            continue;
        }
        hd_container each;
        hd_read_result result = hd_container_read(bytes.data + at, bytes.size - at, &each);
        if (result == HD_READ_NEWER)
            fatal("an object of this link was built by a newer Heddle (container version %u; this one reads up to "
                  "%d); link with that Heddle, or find the object with `heddle inspect` and rebuild it",
                  hd_container_version(bytes.data + at), HD_CONTAINER_VERSION);
        if (result != HD_READ_OK)
            fatal("an object of this link has damaged kernels; find it with `heddle inspect`, and rebuild it");
        APPEND(found, each);
        at += each.stored_bytes;
    }
    return found;
}

const char *pass_name_of(hd_target target) {
    hd_family_id family = target.architecture->family;
    return family == HD_FAMILY_CPU ? hd_families[family].name : format("%s", hd_target_spell(target).text);
}
