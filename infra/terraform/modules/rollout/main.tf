# For each repository: its Actions variables, and the caller workflow that reads them. What changes often (the
# interval, the pool, on or off) is a variable, so it takes effect at once, with no commit and no review.

locals {
  variable_prefix = upper(replace(local.name, "-", "_"))
  variable_names = {
    url      = var.url_variable
    enabled  = "${local.variable_prefix}_ENABLED"
    interval = "${local.variable_prefix}_INTERVAL"
    pool     = "${local.variable_prefix}_POOL"
  }

  # A called workflow can use no more than its caller grants.
  permissions = merge({ actions = "read" }, var.permissions, { id-token = "write" })

  # Line ends are fixed, or a checkout on Windows would propose a new file to every repository.
  workflows = {
    for name, settings in local.settings : name => replace(templatefile("${path.module}/caller.yml.tftpl", {
      name        = local.name
      delivery    = settings.delivery
      cron        = local.schedules[name]
      workflow    = var.workflow
      variables   = local.variable_names
      permissions = local.permissions
      scope       = settings.scope
      secrets     = var.secrets
      # JSON is YAML. Actions would still evaluate an expression inside a string, so its opening is quoted.
      inputs = { for input, value in merge(settings.inputs, settings.policy, local.start_inputs[name]) : input => replace(jsonencode(value), "$${{", "$${{ '$${{' }}") }
    }), "\r\n", "\n")
  }
}

data "github_repository" "target" {
  for_each = local.settings

  name = each.key

  lifecycle {
    precondition {
      condition     = length(setintersection([for input in keys(each.value.inputs) : lower(input)], ["url", "interval", "pool", "scope"])) == 0
      error_message = "repositories[\"${each.key}\"].inputs must not hold url, interval, pool or scope: the rollout passes those from its own settings."
    }

    precondition {
      condition     = length(setintersection([for input in keys(each.value.inputs) : lower(input)], keys(each.value.policy))) == 0
      error_message = "repositories[\"${each.key}\"] gives ${join(" and ", setintersection([for input in keys(each.value.inputs) : lower(input)], keys(each.value.policy)))} both as a setting and in inputs. Keep one."
    }

    precondition {
      condition     = each.value.start_cron == "" || !contains([for input in keys(each.value.inputs) : lower(input)], "start-cron")
      error_message = "repositories[\"${each.key}\"] gives start-cron both as a setting and in inputs. Keep one."
    }

    precondition {
      condition     = each.value.start_cron == "" || var.starts != false
      error_message = "repositories[\"${each.key}\"] has a start_cron, but the service does not start workflows, so it would tick only once a week. Set the service's `starts` to true."
    }

    precondition {
      condition     = alltrue([for input in ["job", "step"] : !can(regex(".{201}", each.value.policy[input]))])
      error_message = "repositories[\"${each.key}\"] has a pattern of over 200 characters in job or step."
    }

    precondition {
      condition     = length(each.value.scope) <= 160
      error_message = "repositories[\"${each.key}\"].scope must be at most 160 characters."
    }

    precondition {
      condition     = each.value.pool == "" || contains(coalesce(var.pool_names, toset([each.value.pool])), each.value.pool)
      error_message = "repositories[\"${each.key}\"].pool is \"${each.value.pool}\", which is not in pool_names. Add it to the service's `pools`."
    }

    postcondition {
      condition     = try(length(self.full_name) > 0, false)
      error_message = "repositories[\"${each.key}\"] does not exist under the GitHub provider's owner, or its token cannot see it."
    }

    postcondition {
      condition     = try(self.archived != true, true)
      error_message = "repositories[\"${each.key}\"] is archived, so it runs no workflow. Remove it from the map."
    }

    postcondition {
      condition     = try(each.value.delivery == "variables_only" || lower("${self.full_name}/${each.value.path}") != lower(split("@", var.workflow)[0]), true)
      error_message = "repositories[\"${each.key}\"].file_name would overwrite the reusable workflow itself. Give it another."
    }
  }
}

# The owners' value is read and kept. With `ignore_changes` it would need a resource of its own, and switching the
# option would then create the variable while it still exists.
data "github_actions_variables" "current" {
  for_each = { for name, settings in local.settings : name => settings if settings.owners_set_interval }

  full_name = data.github_repository.target[each.key].full_name
}

locals {
  owners_intervals = {
    for name, current in data.github_actions_variables.current :
    name => one([for variable in current.variables : variable.value if upper(variable.name) == local.variable_names.interval])
  }

  variables = merge([
    for name, settings in local.settings : {
      for role, value in {
        url      = trimsuffix(var.url, "/")
        enabled  = tostring(settings.enabled)
        interval = coalesce(lookup(local.owners_intervals, name, null), settings.interval)
        pool     = settings.pool
      } : "${name}:${local.variable_names[role]}" => { repository = name, name = local.variable_names[role], value = value }
      # GitHub refuses an empty value.
      if role != "pool" || settings.pool != ""
    }
  ]...)
}

resource "github_actions_variable" "setting" {
  for_each = local.variables

  repository    = each.value.repository
  variable_name = each.value.name
  value         = each.value.value
}
