# The benchmarks of work-groups, math, algorithms and views check their own results.
register(benchmarks.groups variants "${on_cpu}" groups_heddle tiny)
register(benchmarks.math variants "${on_cpu}" math_heddle tiny)
register(benchmarks.algorithms variants "${on_cpu}" algorithms_heddle tiny)
register(benchmarks.views variants "${on_cpu}" views_heddle 12)
