// Lists of parameters that macros can take apart: `(int *, device), (int, ordinal)`.
#pragma once

// f(a), f(b), ...
// clang-format off
#define HD_EACH(f, ...)                                                                                          \
    __VA_OPT__(HD_TWELFTH(__VA_ARGS__, HD_EACH_11, HD_EACH_10, HD_EACH_9, HD_EACH_8, HD_EACH_7, HD_EACH_6, HD_EACH_5, \
                          HD_EACH_4, HD_EACH_3, HD_EACH_2, HD_EACH_1, ~)(f, __VA_ARGS__))
// clang-format on
#define HD_TWELFTH(a, b, c, d, e, f, g, h, i, j, k, twelfth, ...) twelfth
#define HD_EACH_1(f, a) f(a)
#define HD_EACH_2(f, a, ...) f(a), HD_EACH_1(f, __VA_ARGS__)
#define HD_EACH_3(f, a, ...) f(a), HD_EACH_2(f, __VA_ARGS__)
#define HD_EACH_4(f, a, ...) f(a), HD_EACH_3(f, __VA_ARGS__)
#define HD_EACH_5(f, a, ...) f(a), HD_EACH_4(f, __VA_ARGS__)
#define HD_EACH_6(f, a, ...) f(a), HD_EACH_5(f, __VA_ARGS__)
#define HD_EACH_7(f, a, ...) f(a), HD_EACH_6(f, __VA_ARGS__)
#define HD_EACH_8(f, a, ...) f(a), HD_EACH_7(f, __VA_ARGS__)
#define HD_EACH_9(f, a, ...) f(a), HD_EACH_8(f, __VA_ARGS__)
#define HD_EACH_10(f, a, ...) f(a), HD_EACH_9(f, __VA_ARGS__)
#define HD_EACH_11(f, a, ...) f(a), HD_EACH_10(f, __VA_ARGS__)

// "(int *device, int ordinal)", or "(void)".
#define HD_PARAMETERS(...) (HD_DECLARATIONS(__VA_ARGS__) HD_VOID_IF_NONE##__VA_OPT__(_SOME))
#define HD_VOID_IF_NONE void
#define HD_VOID_IF_NONE_SOME
#define HD_DECLARATIONS(...) HD_EACH(HD_DECLARATION, __VA_ARGS__)
#define HD_DECLARATION(pair) HD_TYPE_AND_NAME pair
#define HD_TYPE_AND_NAME(type, name) type name

// "device, ordinal"
#define HD_NAMES(...) HD_EACH(HD_NAME, __VA_ARGS__)
#define HD_NAME(pair) HD_NAME_ALONE pair
#define HD_NAME_ALONE(type, name) name
