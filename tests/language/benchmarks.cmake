# The benchmarks of work-groups and of math check their own results.
register(benchmarks.groups variants "${on_cpu}" groups_heddle tiny)
register(benchmarks.math variants "${on_cpu}" math_heddle tiny)
