# Pools in money, and prices: how the functions get them, and which fail the plan.

mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  owner_ids = ["42"]
}

run "both_functions_get_them" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools = {
      llm  = { dollars = 100000, window = "month" }
      gpu  = { dollars = 40.5, window = "1d", strict = false }
      runs = { limit = 30, window = "month", strict = true }
    }
    prices = [{ label = "gpu-a100", per_minute = 0.35 }, { label = "gpu-*", per_minute = 0.00005 }, { label = "runner=2cpu", per_minute = 0 }]
  }

  assert {
    condition = alltrue([
      for function in aws_lambda_function.function :
      function.environment[0].variables.DUEGATE_POOLS == "gpu=$40.5/1d:lenient,llm=$100000/month,runs=30/month:strict" &&
      function.environment[0].variables.DUEGATE_PRICES == "gpu-a100=0.35,gpu-*=0.00005,runner=2cpu=0"
    ])
    error_message = "Both functions must get the pools, and the prices in the order given."
  }
}

run "both_measures_and_a_comma" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools  = { llm = { limit = 30, dollars = 300, window = "1d" } }
    prices = [{ label = "self-hosted,gpu", per_minute = 0.05 }]
  }
  expect_failures = [var.pools, var.prices]
}

run "misspelt_measure_and_a_blank_label" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools  = { llm = { dollar = 300, window = "1d" } }
    prices = [{ label = " ", per_minute = 0.05 }]
  }
  expect_failures = [var.pools, var.prices]
}

run "no_money_and_a_negative_price" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools  = { llm = { dollars = 0, window = "1d" } }
    prices = [{ label = "gpu", per_minute = -0.05 }]
  }
  expect_failures = [var.pools, var.prices]
}

run "too_much" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools  = { llm = { dollars = 100001, window = "1d" } }
    prices = [{ label = "gpu", per_minute = 100001 }]
  }
  expect_failures = [var.pools, var.prices]
}

run "monthly_and_too_many_prices" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools  = { llm = { dollars = 300, window = "monthly" } }
    prices = [for cores in range(200) : { label = "linux-${cores}", per_minute = 0.05 }]
  }
  expect_failures = [var.pools, var.prices]
}

run "repositories_are_put_in_pools_in_order" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools   = { ml = { dollars = 300, window = "month" }, rest = { limit = 5, window = "1d" } }
    pool_of = [{ repositories = "acme/ml-*", pool = "ml" }, { repositories = "*", pool = "rest" }]
  }

  assert {
    condition = output.pool_of == "acme/ml-*=ml,*=rest" && alltrue([
      for function in aws_lambda_function.function : function.environment[0].variables.DUEGATE_POOL_OF == output.pool_of
    ])
    error_message = "Both functions must get the entries in the order given."
  }
}

run "a_pool_that_does_not_exist" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools   = { ml = { dollars = 300, window = "month" } }
    pool_of = [{ repositories = "acme/ml-*", pool = "lm" }]
  }
  expect_failures = [var.pool_of]
}

run "a_repository_with_no_owner" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools   = { ml = { dollars = 300, window = "month" } }
    pool_of = [{ repositories = "api", pool = "ml" }]
  }
  expect_failures = [var.pool_of]
}

run "too_many_entries" {
  command = plan
  module { source = "./modules/service" }
  variables {
    pools   = { ml = { dollars = 300, window = "month" } }
    pool_of = [for n in range(200) : { repositories = "acme/service-${n}", pool = "ml" }]
  }
  expect_failures = [var.pool_of]
}
