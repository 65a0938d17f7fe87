// heddle-probe: prints the target that suits each device of this machine, for --target-native.
#include "runtime/devices.h"

#include <stdio.h>

int main(void) {
    hd_device_set visible;
    if (hd_visible_devices(&visible) != HD_OK) {
        fprintf(stderr, "%s\n", hd_last_error());
        return 1;
    }
    for (unsigned i = 0; i < visible.count; i++) {
        const hd_device *device = visible.devices[i];
        if (!hd_families[device->backend->family].flag) continue;
        const hd_architecture *architecture = hd_architecture_for_level(device->backend->family, device->level);
        if (architecture)
            puts(architecture->name);
        else
            fprintf(stderr, "heddle-cc: warning: --target-native leaves out %s: there is no target for %s\n",
                    device->id, device->architecture);
    }
    return 0;
}
