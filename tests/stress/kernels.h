#pragma once

#include <heddle.h>

typedef HD_VIEW(int, 2) table;
enum { GROUP = 32 };

extern HD_CONSTANT int offset;

HD_KERNEL void count_one(int *counter);
HD_KERNEL void count_down_from(int *values, int first);
HD_KERNEL void reverse_groups(int *values);
HD_KERNEL void sum_table(table values, HD_SUM(int) sum);
