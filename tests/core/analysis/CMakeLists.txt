benchwatch_test(core_query)
