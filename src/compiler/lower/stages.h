// The stages of heddle-lower. main.c lists the files that each reads and writes.
#pragma once

#include "compiler/support/containers.h"
#include "compiler/targets/target.h"

#define BITCODE_ENDING ".kept.bc"

// A run of the device stage.
typedef struct {
    hd_target target;
    const char *prefix;
    const char *options; // for its code generator, quoted
} finished_pass;
typedef LIST(finished_pass) pass_list;

void lower_host(const char *prefix);
void lower_device(const char *prefix, const char *library, hd_target wanted, strings options);
void embed(const char *prefix, const char *debug_level, pass_list passes);

void gather_bitcode(const char *prefix);
void lower_linked(const char *prefix, const char *library, container_list units, size_t unit, size_t image,
                  strings options);
void finish(const char *prefix, hd_container unit, strings pass_prefixes);
