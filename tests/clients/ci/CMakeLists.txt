benchwatch_test(clients_ci)
