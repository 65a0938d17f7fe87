# The math library's tests. See docs/math.md.
find_library(HEDDLE_MPFR_LIBRARY mpfr)
heddle_require(HEDDLE_MPFR_LIBRARY "MPFR for its tests" libmpfr-dev)
