# What the rollout module plans. Merges and later changes are played against a GitHub on loopback, in infra/.

mock_provider "github" {
  mock_data "github_repository" {
    defaults = { full_name = "acme/api", default_branch = "trunk", archived = false }
  }

  mock_data "github_actions_variables" {
    defaults = { variables = [{ name = "AUDIT_INTERVAL", value = "12d", created_at = "", updated_at = "" }] }
  }
}

variables {
  url          = "https://gate.example.com/"
  workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
  secrets      = ["*"]
  repositories = { api = {} }
}

run "defaults" {
  command = plan
  module { source = "./modules/rollout" }

  assert {
    condition = { for variable in github_actions_variable.setting : variable.variable_name => variable.value } == {
      DUEGATE_URL    = "https://gate.example.com"
      AUDIT_ENABLED  = "true"
      AUDIT_INTERVAL = "7d"
    }
    error_message = "A repository needs the URL, the switch and the interval."
  }

  assert {
    condition     = length(github_repository_file.committed) == 0 && github_repository_pull_request.proposal["api"].base_ref == "trunk" && github_branch.proposal["api"].source_branch == "trunk"
    error_message = "By default the workflow must be proposed to the repository's own default branch."
  }

  assert {
    condition     = can(regex("^duegate/audit-[0-9a-f]{12}$", github_branch.proposal["api"].branch))
    error_message = "The branch must be named by the content's hash."
  }

  assert {
    condition     = yamldecode(output.workflows.api.content).jobs.call.permissions == { id-token = "write", actions = "read", contents = "read" }
    error_message = "A caller must grant the gate's permissions and the work's."
  }

  assert {
    condition     = yamldecode(output.workflows.api.content).jobs.call.uses == var.workflow && yamldecode(output.workflows.api.content).jobs.call.secrets == "inherit"
    error_message = "A caller must call the pinned workflow, with its secrets."
  }

  assert {
    condition     = output.expected_gates == [{ repository = "acme/api", workflow = "audit.yml", scope = "" }]
    error_message = "The expected gates must name the repository in full."
  }
}

run "overrides" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    permissions = { contents = "write", actions = "write" }
    secrets     = ["KEY"]
    pool_names  = ["llm"]
    defaults    = { interval = 3, pool = "llm", inputs = { depth = 2, focus = "all" } }
    repositories = {
      api = { scope = "./services/api/", file_name = "deep.yaml", inputs = { focus = "on", strict = true }, interval = null }
      web = { delivery = "commit", pool = "", owners_set_interval = true }
      cli = { delivery = "variables_only", enabled = false }
    }
  }

  assert {
    condition = { for key, variable in github_actions_variable.setting : key => variable.value if variable.variable_name != "DUEGATE_URL" } == {
      "api:AUDIT_ENABLED" = "true", "api:AUDIT_INTERVAL" = "3", "api:AUDIT_POOL" = "llm"
      "web:AUDIT_ENABLED" = "true", "web:AUDIT_INTERVAL" = "12d"
      "cli:AUDIT_ENABLED" = "false", "cli:AUDIT_INTERVAL" = "3", "cli:AUDIT_POOL" = "llm"
    }
    error_message = "Overrides must beat defaults, and the owners' interval must beat both."
  }

  assert {
    condition     = keys(github_repository_file.committed) == ["web"] && keys(github_repository_pull_request.proposal) == ["api"]
    error_message = "Each repository must get its own delivery, and only that."
  }

  assert {
    condition = yamldecode(output.workflows.api.content).jobs.call.with == {
      url      = "$${{ vars.DUEGATE_URL }}"
      interval = "$${{ vars.AUDIT_INTERVAL }}"
      pool     = "$${{ vars.AUDIT_POOL }}"
      scope    = "services/api"
      depth    = 2
      focus    = "on"
      strict   = true
    }
    error_message = "Inputs must merge with the defaults and keep their types."
  }

  assert {
    condition     = yamldecode(output.workflows.api.content).jobs.call.permissions == { id-token = "write", actions = "write", contents = "write" } && yamldecode(output.workflows.api.content).jobs.call.secrets == { KEY = "$${{ secrets.KEY }}" }
    error_message = "The work's permissions must not be lowered, and only the named secrets may pass."
  }

  assert {
    condition     = [for gate in output.expected_gates : "${gate.workflow} ${gate.scope}"] == ["deep.yaml services/api", "audit.yml "]
    error_message = "A disabled repository must not be expected to ask."
  }
}

run "policy" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults = { failure_interval = "2w" }
    repositories = {
      api = { gated_events = ["schedule", "push"], failure_limit = 5, cost = 2.5, job = ["audit (a, b)", "!<é> \"x\""] }
      web = { failure_interval = 30, step = "Audit *", cost = "$0.40", baseline = "0 4 * * 1", counted_events = ["workflow_dispatch", "push"] }
    }
  }

  assert {
    condition = {
      for name, workflow in output.workflows :
      name => { for input, value in yamldecode(workflow.content).jobs.call.with : input => value if !contains(["url", "interval", "pool", "scope"], input) }
      } == {
      api = { gated-events = "schedule,push", failure-interval = "2w", failure-limit = "5", cost = "2.5", job = "audit (a, b)\n!<é> \"x\"" }
      web = { failure-interval = "30", step = "Audit *", cost = "$0.40", baseline = "0 4 * * 1", counted-events = "workflow_dispatch,push" }
    }
    error_message = "A policy setting must be passed as text, and only where it is set."
  }
}

run "values_stay_text" {
  command = plan
  module { source = "./modules/rollout" }
  variables { repositories = { api = { scope = "1.10", inputs = { focus = "a: b # \"c\"\n- d", secret = "$${{ secrets.KEY }}" } } } }

  assert {
    condition     = yamldecode(output.workflows.api.content).jobs.call.with.scope == "1.10" && yamldecode(output.workflows.api.content).jobs.call.with.focus == "a: b # \"c\"\n- d"
    error_message = "YAML must read each value back as it was given."
  }

  assert {
    condition     = yamldecode(output.workflows.api.content).jobs.call.with.secret == "$${{ '$${{' }} secrets.KEY }}"
    error_message = "Actions must not evaluate a value."
  }
}

run "crons" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults = { delivery = "variables_only" }
    repositories = {
      api     = {}
      hours   = { interval = "23h59m" }
      hourly  = { interval = "Hourly" }
      half    = { interval = 0.5 }
      day     = { interval = "12 hours 720m" }
      weekly  = { interval = "weekly" }
      month   = { interval = "1mo" }
      months  = { interval = "2 Months" }
      monthly = { interval = "monthly" }
      minutes = { interval = "90 minutes" }
      stepped = { cron = "H H/6 * * 1-5" }
      literal = { cron = "0 3 * * SUN", interval = "1h" }
    }
  }

  assert {
    condition     = output.schedules.api == "11 10 * * *" && yamldecode(output.workflows.api.content)[true].schedule == [{ cron = "11 10 * * *" }]
    error_message = "A repository's cron must never move, or an upgrade would open a pull request in every repository."
  }

  assert {
    condition     = [for name, cron in output.schedules : name if endswith(cron, " * * * *")] == ["half", "hourly", "hours", "minutes"]
    error_message = "Only an interval under a day needs an hourly tick."
  }

  assert {
    condition     = can(regex("^[0-9]+ [0-5]-23/6 \\* \\* 1-5$", output.schedules.stepped)) && output.schedules.literal == "0 3 * * SUN"
    error_message = "Only H may be replaced."
  }
}

run "a_fleet_is_spread_over_the_day" {
  command = plan
  module { source = "./modules/rollout" }
  variables { repositories = { for n in range(100) : "repo-${n}" => { delivery = "variables_only" } } }

  assert {
    condition     = alltrue([for cron in output.schedules : split(" ", cron)[0] >= 5 && split(" ", cron)[0] <= 54])
    error_message = "No cron may be near the top of the hour."
  }

  assert {
    condition     = length(distinct([for cron in output.schedules : split(" ", cron)[1]])) >= 22 && length(distinct(values(output.schedules))) >= 90
    error_message = "Crons must be staggered."
  }
}
