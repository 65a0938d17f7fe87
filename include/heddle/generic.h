/** @file
 * What the type-generic macros are made of. Nothing here is for direct use.
 */
#ifndef HEDDLE_GENERIC_H
#define HEDDLE_GENERIC_H

/* clang-format off */
#define HD_FOR_INTEGERS_(X) \
    X(int, _i_) X(unsigned, _u_) X(long, _l_) X(unsigned long, _ul_) X(long long, _ll_) X(unsigned long long, _ull_)
#define HD_FOR_REALS_(X) X(float, _f_) X(double, _d_)

#define HD_INTEGER_CASES_(name)                                                                                 \
    int: name##_i_, unsigned: name##_u_, long: name##_l_, unsigned long: name##_ul_, long long: name##_ll_, \
    unsigned long long: name##_ull_
#define HD_BY_INTEGER_(name, value) _Generic(value, HD_INTEGER_CASES_(name))
#define HD_BY_TYPE_(name, value) _Generic(value, HD_INTEGER_CASES_(name), float: name##_f_, double: name##_d_)
/* clang-format on */

#endif
