// The stand-in's libcupti.so, which tests copy into made-up trees. Its functions are in the library that it needs.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void say_where(void) {
    Dl_info place;
    if (getenv("STAND_IN_CUPTI_LOG") && dladdr((void *)say_where, &place))
        fprintf(stderr, "CUPTI is %s\n", realpath(place.dli_fname, (char[4096]){0}));
}
