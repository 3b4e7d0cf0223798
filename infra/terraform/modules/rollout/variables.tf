variable "url" {
  description = "Address of the service: its `url` output."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(https://[^/\\s?#@]+|http://(127\\.0\\.0\\.1|localhost)(:[0-9]+)?)(/[^\\s?#]*)?$", var.url))
    error_message = "url must be an https:// URL (http:// only on loopback)."
  }
}

variable "workflow" {
  description = "The shared reusable workflow, pinned: OWNER/REPO/.github/workflows/FILE.yml@REF, where REF is a full commit SHA or a version tag."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]+/[\\w.-]+/\\.github/workflows/[\\w.-]+\\.ya?ml@([0-9a-f]{40}|v?[0-9]+(\\.[0-9]+)*(-[\\w.-]+)?)$", var.workflow))
    error_message = "workflow must be OWNER/REPO/.github/workflows/FILE.yml@REF, where REF is a full commit SHA or a version tag such as v1.2.0, and not a branch."
  }
}

# `repositories` and `defaults` are checked against the table in settings.tf, not by an object type: Terraform drops
# an attribute that such a type lacks, so a misspelt `enabled = false` would leave the job running without a word.
variable "repositories" {
  description = "Map of repository names, without the owner, to the settings in which each differs from `defaults`; {} for none."
  type        = any
  nullable    = false

  validation {
    condition     = can([for name in keys(var.repositories) : keys(var.repositories[name])])
    error_message = "repositories must map each name to its settings, such as { api = {}, web = { interval = \"3d\" } }."
  }

  validation {
    condition     = try(alltrue([for name in keys(var.repositories) : can(regex("^[\\w.-]{1,100}$", name))]), true)
    error_message = "repositories: a key is a repository's name without its owner. Not so: ${try(jsonencode([for name in keys(var.repositories) : name if !can(regex("^[\\w.-]{1,100}$", name))]), "")}."
  }

  validation {
    condition     = try(length(distinct([for name in keys(var.repositories) : lower(name)])) == length(var.repositories), true)
    error_message = "repositories: GitHub ignores case, so these name one repository twice: ${try(jsonencode([for names in { for name in keys(var.repositories) : lower(name) => name... } : names if length(names) > 1]), "")}."
  }

  validation {
    condition = try(alltrue(flatten([
      for settings in var.repositories : [for key, value in settings : can(regex("^(null|${local.rules[key].json})$", jsonencode(value)))]
    ])), true)
    error_message = try(join("\n", flatten([
      for name, settings in var.repositories : [
        for key, value in settings : "repositories[\"${name}\"].${key} ${try(local.rules[key].says, local.no_such_setting)}."
        if !can(regex("^(null|${local.rules[key].json})$", jsonencode(value)))
      ]
    ])), "")
  }
}

variable "defaults" {
  description = "Settings for every repository: interval, cron, start_cron, scope, file_name, inputs, enabled, pool, cost, baseline, delivery, owners_set_interval, job, step, gated_events, counted_events, failure_interval and failure_limit."
  type        = any
  default     = {}
  nullable    = false

  validation {
    condition     = can(keys(var.defaults))
    error_message = "defaults must be a map of settings, such as { interval = \"7d\" }."
  }

  validation {
    condition = try(alltrue([for key, value in var.defaults : can(regex("^(null|${local.rules[key].json})$", jsonencode(value)))]), true)
    error_message = try(join("\n", [
      for key, value in var.defaults : "defaults.${key} ${try(local.rules[key].says, local.no_such_setting)}."
      if !can(regex("^(null|${local.rules[key].json})$", jsonencode(value)))
    ]), "")
  }
}

variable "name" {
  description = "Name of the caller workflow, and prefix of its Actions variables. By default, the reusable workflow's file name without its ending."
  type        = string
  default     = null

  validation {
    condition     = can(regex("^[A-Za-z][\\w-]{0,59}$", coalesce(var.name, local.workflow_stem))) && !can(regex("(?i)^github([_-]|$)", coalesce(var.name, local.workflow_stem)))
    error_message = "name (by default the reusable workflow's file name) must be 1 to 60 letters, digits, `_` and `-`, start with a letter, and not start with the word `github`."
  }
}

variable "url_variable" {
  description = "Actions variable that holds `url`. A second rollout to the same repositories needs another, since only one can own it."
  type        = string
  default     = "DUEGATE_URL"
  nullable    = false

  validation {
    condition     = can(regex("^[A-Z][A-Z0-9_]*_URL$", var.url_variable)) && !startswith(var.url_variable, "GITHUB_")
    error_message = "url_variable must be capitals, digits and `_`, end with _URL, and not start with GITHUB_."
  }
}

variable "permissions" {
  description = "What the work's own GITHUB_TOKEN may do. The gate's `id-token: write` and `actions: read` are added."
  type        = map(string)
  default     = { contents = "read" }
  nullable    = false

  validation {
    condition     = alltrue([for scope, access in var.permissions : can(regex("^[a-z]+(-[a-z]+)*=(read|write)$", "${scope}=${access}"))])
    error_message = "permissions must map scopes to read or write, such as { contents = \"read\", pull-requests = \"write\" }."
  }
}

variable "secrets" {
  description = "The secrets that callers pass to the reusable workflow: their names, [] for none, or [\"*\"] for all (`secrets: inherit`). It must be given."
  type        = set(string)
  # A default lets the plan say what the choices are, where Terraform would only ask for a value.
  default = null

  validation {
    condition     = var.secrets != null
    error_message = "secrets must be given. Name those that the workflow needs, as in [\"API_KEY\"], or give [] for none, or [\"*\"] to pass it every secret of every repository."
  }

  validation {
    condition     = !contains(coalesce(var.secrets, []), "*") || length(coalesce(var.secrets, [])) == 1
    error_message = "secrets has \"*\", which passes every secret, so it can have no name beside it."
  }

  validation {
    condition     = alltrue([for name in coalesce(var.secrets, []) : can(regex("^(\\*|[A-Za-z_]\\w*)$", name)) && !can(regex("(?i)^github_", name))])
    error_message = "secrets holds names, not values: letters, digits and `_`, starting with neither a digit nor GITHUB_."
  }
}

variable "pool_names" {
  description = "The service's `pool_names` output. If given, any other `pool` fails the plan instead of failing every tick."
  type        = set(string)
  default     = null
}

variable "starts" {
  description = "The service's `starts` output. If false, a `start_cron` fails the plan instead of leaving only the weekly backstop."
  type        = bool
  default     = null
}
