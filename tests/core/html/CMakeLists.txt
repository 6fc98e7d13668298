benchwatch_test(core_html)
