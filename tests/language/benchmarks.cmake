# The benchmarks of work-groups check their own results.
register(benchmarks.groups variants "${on_cpu}" groups_heddle tiny)
