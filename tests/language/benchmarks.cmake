# The benchmarks of work-groups, math and algorithms check their own results.
register(benchmarks.groups variants "${on_cpu}" groups_heddle tiny)
register(benchmarks.math variants "${on_cpu}" math_heddle tiny)
register(benchmarks.algorithms variants "${on_cpu}" algorithms_heddle tiny)
