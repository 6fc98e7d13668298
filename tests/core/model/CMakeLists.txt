benchwatch_test(core_model)
