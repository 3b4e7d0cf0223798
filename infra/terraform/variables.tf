# The modules validate these, and null takes a module's own default.

variable "owner_ids" {
  description = "Numeric ids of the GitHub organisations or users whose workflows may ask."
  type        = list(string)
}

variable "name" {
  description = "Name of the table and the API, and prefix of every other AWS resource."
  type        = string
  default     = null
}

variable "pools" {
  description = "Budgets shared by all repositories, in runs or in money: { gpu = { limit = 30, window = \"1d\" }, llm = { dollars = 300, window = \"month\" } }."
  type        = map(object({ limit = optional(number), dollars = optional(number), window = string, strict = optional(bool) }))
  default     = null
}

variable "pool_of" {
  description = "Puts repositories in pools, whatever their workflows ask for: [{ repositories = \"acme/ml-*\", pool = \"llm\" }]. The first match decides."
  type        = list(object({ repositories = string, pool = string }))
  default     = null
}

variable "prices" {
  description = "Dollars a minute for runners by label, such as [{ label = \"gpu-*\", per_minute = 0.052 }]. The first match decides."
  type        = list(object({ label = string, per_minute = number }))
  default     = null
}

variable "notify_issues" {
  description = "Opens an issue for each unhealthy workflow: {} for all. Slack and webhooks go in the secret."
  type        = object({ repositories = optional(list(string)), healths = optional(list(string)) })
  default     = null
}

variable "starts" {
  description = "Whether the service starts the workflows that give a start_cron. Off by default; the App then needs Actions: write."
  type        = bool
  default     = null
}

variable "alarm_topic_arn" {
  description = "SNS topic that hears when an alarm starts and ends."
  type        = string
  default     = null
}

variable "alarm_on_failing" {
  description = "Whether a gated job whose newest run failed raises an alarm."
  type        = bool
  default     = null
}

variable "deletion_protection" {
  description = "Whether DynamoDB refuses to delete the table. Apply false before a destroy."
  type        = bool
  default     = null
}

variable "tags" {
  description = "Tags for every AWS resource that takes them."
  type        = map(string)
  default     = null
}

variable "workflow" {
  description = "The shared reusable workflow, as OWNER/REPO/.github/workflows/FILE.yml@REF. With none, there is no rollout."
  type        = string
  default     = null

  validation {
    condition     = var.workflow != null || try(length(var.repositories) == 0, false)
    error_message = "workflow is needed once there are repositories: it is what their callers call."
  }
}

variable "permissions" {
  description = "What the work's own GITHUB_TOKEN may do."
  type        = map(string)
  default     = null
}

variable "secrets" {
  description = "The secrets that callers pass to the reusable workflow: their names, [] for none, or [\"*\"] for all. It must be given with `workflow`."
  type        = set(string)
  default     = null
}

variable "defaults" {
  description = "Settings for every repository, as in docs/rollout.md."
  type        = any
  default     = {}
}

variable "repositories" {
  description = "Map of repository names to the settings in which each differs from `defaults`."
  type        = any
  default     = {}
}

variable "console" {
  description = "Whether to run the console, where people sign in with GitHub to see and steer the fleet."
  type        = bool
  default     = false
  nullable    = false
}

variable "operators" {
  description = "The numeric ids of the GitHub users who may see and do everything in the console."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "console_limits" {
  description = "The console's requests a second, its burst, and how many copies of it may run, so that it leaves the gates room. A concurrency of -1 sets no limit."
  type        = object({ rate = optional(number, 20), burst = optional(number, 40), concurrency = optional(number, 10) })
  default     = {}
  nullable    = false
}
