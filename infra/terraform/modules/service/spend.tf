# Pools and prices, checked here so that a bad one fails the plan rather than the functions' start.

variable "pools" {
  description = "Budgets shared by all repositories, by name: at most `limit` runs, or `dollars`, in each `window`, such as { llm = { dollars = 300, window = \"month\" } }. A `strict` one refuses what it cannot charge; by default a pool in dollars is strict, and one of runs is not."
  type        = map(object({ limit = optional(number), dollars = optional(number), window = string, strict = optional(bool) }))
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name in keys(var.pools) : can(regex("^[A-Za-z0-9_.-]{1,64}$", name))])
    error_message = "pools: a name is 1 to 64 letters, digits, `_`, `-` and `.`. Not so: ${jsonencode([for name in keys(var.pools) : name if !can(regex("^[A-Za-z0-9_.-]{1,64}$", name))])}."
  }

  validation {
    condition     = alltrue([for pool in var.pools : try((pool.limit == null) != (pool.dollars == null), false)])
    error_message = "pools: give either a limit, which counts runs, or dollars. Not so in: ${jsonencode([for name, pool in var.pools : name if !try((pool.limit == null) != (pool.dollars == null), false)])}."
  }

  validation {
    condition     = alltrue([for pool in var.pools : try(pool.limit >= 1 && pool.limit <= 2000 && pool.limit % 1 == 0, true)])
    error_message = "pools: a limit is a whole number from 1 to 2000. Not so in: ${jsonencode([for name, pool in var.pools : name if !try(pool.limit >= 1 && pool.limit <= 2000 && pool.limit % 1 == 0, true)])}."
  }

  validation {
    condition     = alltrue([for pool in var.pools : try(pool.dollars >= 0.01 && pool.dollars <= local.most_dollars, true)])
    error_message = "pools: dollars are from 0.01 to ${local.most_dollars}. Not so in: ${jsonencode([for name, pool in var.pools : name if !try(pool.dollars >= 0.01 && pool.dollars <= local.most_dollars, true)])}."
  }

  validation {
    condition     = alltrue([for pool in var.pools : can(regex(local.pool_window, pool.window))])
    error_message = "pools: a window is `month`, or a whole number and a unit (m, h, d or w), such as 90m or 1d. Not so in: ${jsonencode([for name, pool in var.pools : name if !can(regex(local.pool_window, pool.window))])}."
  }
}

# This and `prices` are lists, since the first match decides and Terraform would sort a map.
variable "pool_of" {
  description = "Puts repositories in pools, whatever their workflows ask for, such as [{ repositories = \"acme/ml-*\", pool = \"ml\" }]. The first match decides."
  type        = list(object({ repositories = string, pool = string }))
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for entry in var.pool_of : can(regex(local.repositories, entry.repositories))])
    error_message = "pool_of: repositories is one OWNER/REPOSITORY, or a pattern such as acme/ml-*. Not so: ${jsonencode([for entry in var.pool_of : try(entry.repositories, null) if !can(regex(local.repositories, entry.repositories))])}."
  }

  validation {
    condition     = alltrue([for entry in var.pool_of : can(var.pools[entry.pool])])
    error_message = "pool_of: ${jsonencode(distinct([for entry in var.pool_of : try(entry.pool, null) if !can(var.pools[entry.pool])]))} is not among the pools ${jsonencode(keys(var.pools))}."
  }

  validation {
    condition     = try(length(join(",", [for entry in var.pool_of : "${entry.repositories}=${entry.pool}"])) <= 2000, true)
    error_message = "pool_of: together the entries may take 2,000 characters, since Lambda holds only 4 KB of settings. Use patterns such as acme/ml-*."
  }
}

variable "prices" {
  description = "Dollars a minute for runners by label, such as [{ label = \"gpu-*\", per_minute = 0.052 }]. The first match decides, ahead of GitHub's list prices."
  type        = list(object({ label = string, per_minute = number }))
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for price in var.prices : can(regex(local.runner_label, price.label))])
    error_message = "prices: a label is one runner's label or a pattern such as gpu-*, with no comma. Not so: ${jsonencode([for price in var.prices : try(price.label, null) if !can(regex(local.runner_label, price.label))])}."
  }

  validation {
    condition     = alltrue([for price in var.prices : try(price.per_minute >= 0 && price.per_minute <= local.most_dollars, false)])
    error_message = "prices: per_minute is dollars from 0 to ${local.most_dollars}. Not so for: ${jsonencode([for price in var.prices : try(price.label, null) if !try(price.per_minute >= 0 && price.per_minute <= local.most_dollars, false)])}."
  }

  validation {
    condition     = try(length(join(",", [for price in var.prices : "${price.label}=${price.per_minute}"])) <= 2000, true)
    error_message = "prices: together they may take 2,000 characters, since Lambda holds only 4 KB of settings. Use patterns such as gpu-*."
  }
}

locals {
  most_dollars = 100000
  pool_window  = "^(month|[1-9][0-9]{0,2}[mhdw]|[1-9][0-9]{3}[mh])$"
  repositories = "^([\\w.*-]+/[\\w.*-]+|[\\w.-]*\\*[\\w.*-]*)$"
  runner_label = "^[^,\\pC]*[^,\\pC\\pZ][^,\\pC]*$"

  pools = join(",", [
    for name, pool in var.pools :
    format("%s=%s/%s%s", name, pool.dollars == null ? tostring(pool.limit) : format("$%s", pool.dollars), pool.window, pool.strict == null ? "" : pool.strict ? ":strict" : ":lenient")
  ])
  pool_of = join(",", [for entry in var.pool_of : "${entry.repositories}=${entry.pool}"])
  prices  = join(",", [for price in var.prices : "${price.label}=${price.per_minute}"])
}
