// Only starts the OpenCL driver: no program that uses it can be quicker.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    return clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS ||
           !clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}
