benchwatch_test(core_stats)
