/** @file
 * The math that kernels have beyond C17's, each in `double` and `float`. These work on the host too.
 *
 * A program may still define any of them itself, as a function or a macro. In C, one that gives such a name another
 * type must define `HD_NO_EXTRA_MATH` before it includes heddle.h.
 */
#ifndef HEDDLE_EXTRA_MATH_H
#define HEDDLE_EXTRA_MATH_H

#if !defined(HD_NO_EXTRA_MATH) && defined(__GNUC__) && (!defined(__cplusplus) || __cplusplus >= 201103L)

/** @cond */
#ifdef __cplusplus
/* A template yields to any other function of its name. */
#define HD_EXTRA_MATH_(type, name, parameters, arguments)                                     \
    extern "C++" {                                                                            \
    type hd_##name##_ parameters noexcept __asm__(#name);                                     \
    template <class = void> type(name) parameters noexcept { return hd_##name##_ arguments; } \
    }
#else
/* Only after this kind of declaration may a static definition follow. */
#define HD_EXTRA_MATH_(type, name, parameters, arguments) \
    extern __inline__ __attribute__((__gnu_inline__)) type(name) parameters;
#endif
/** @endcond */

#ifndef sincos
/** The sine and the cosine at once. */
HD_EXTRA_MATH_(void, sincos, (double x, double *sine, double *cosine), (x, sine, cosine))
#endif
#ifndef sincosf
/** The same in `float`. */
HD_EXTRA_MATH_(void, sincosf, (float x, float *sine, float *cosine), (x, sine, cosine))
#endif

#ifndef exp10
/** 10 to the power of x. */
HD_EXTRA_MATH_(double, exp10, (double x), (x))
#endif
#ifndef exp10f
/** The same in `float`. */
HD_EXTRA_MATH_(float, exp10f, (float x), (x))
#endif

#ifndef rsqrt
/** 1 / sqrt(x). */
HD_EXTRA_MATH_(double, rsqrt, (double x), (x))
#endif
#ifndef rsqrtf
/** The same in `float`. */
HD_EXTRA_MATH_(float, rsqrtf, (float x), (x))
#endif

#ifndef sinpi
/** sin(pi x). */
HD_EXTRA_MATH_(double, sinpi, (double x), (x))
#endif
#ifndef sinpif
/** The same in `float`. */
HD_EXTRA_MATH_(float, sinpif, (float x), (x))
#endif

#ifndef cospi
/** cos(pi x). */
HD_EXTRA_MATH_(double, cospi, (double x), (x))
#endif
#ifndef cospif
/** The same in `float`. */
HD_EXTRA_MATH_(float, cospif, (float x), (x))
#endif

#endif
#endif
