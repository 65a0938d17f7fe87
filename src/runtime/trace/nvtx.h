// NVTX is how NVIDIA's tools hear of regions. A tool names its library in a variable; that library asks for tables of
// function pointers, and fills them. This is the program's side of that, so that no SDK is needed to build.
#pragma once

// Each does nothing unless such a tool is running the program.
void hd_nvtx_push(const char *name);
void hd_nvtx_pop(void);
