benchwatch_test(api_client)
