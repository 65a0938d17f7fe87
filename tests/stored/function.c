#include <heddle.h>

HD_FUNCTION int cube(int number) { return number * number * number; }
