variable "owner_ids" {
  description = "Numeric ids of the GitHub organisations or users whose workflows may ask."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.owner_ids) > 0 && alltrue([for id in var.owner_ids : can(regex("^[1-9][0-9]{0,17}$", id))])
    error_message = "owner_ids needs at least one id, and ids are numbers, not names. `gh api orgs/ORG --jq .id` prints one."
  }
}

variable "name" {
  description = "Name of the table and the API, and prefix of every other resource."
  type        = string
  default     = "duegate"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{1,38}[a-z0-9]$", var.name))
    error_message = "name must be 3 to 40 lower-case letters, digits and hyphens, start with a letter and not end with a hyphen."
  }
}

variable "dist_dir" {
  description = "Folder that holds decide.zip and record.zip. By default, where `make dist` writes them in this checkout."
  type        = string
  default     = null

  validation {
    condition = alltrue([
      for zip in ["decide.zip", "record.zip"] : fileexists("${coalesce(var.dist_dir, local.checkout_dist_dir)}/${zip}")
    ])
    error_message = "dist_dir must hold decide.zip and record.zip. Run `make dist`, or set dist_dir to the folder that has them."
  }
}

variable "architecture" {
  description = "Processor that the zips were built for: arm64, or x86_64 after `make dist ARCH=x86_64`."
  type        = string
  default     = "arm64"
  nullable    = false

  validation {
    condition     = contains(["arm64", "x86_64"], var.architecture)
    error_message = "architecture must be arm64 or x86_64."
  }
}

variable "notify_issues" {
  description = "Opens an issue for each unhealthy workflow: {} for all, or { repositories = [\"acme/ml-*\"], healths = [\"silent\"] }. The App needs Issues: write. Slack and webhooks go in the secret."
  type        = object({ repositories = optional(list(string)), healths = optional(list(string)) })
  default     = null

  validation {
    condition = try(var.notify_issues.repositories, null) == null || try(length(var.notify_issues.repositories) > 0 && alltrue([
      for glob in var.notify_issues.repositories : can(regex("^!?([\\w.*-]+/[\\w.*-]+|[\\w.-]*\\*[\\w.*-]*)$", glob))
    ]), false)
    error_message = "notify_issues.repositories needs at least one entry, and each is OWNER/NAME or a pattern such as acme/ml-*. A leading ! leaves those out."
  }

  validation {
    condition = try(var.notify_issues.healths, null) == null || try(length(var.notify_issues.healths) > 0 && alltrue([
      for health in var.notify_issues.healths : contains(["silent", "miswired", "overdue", "declined", "failing"], health)
    ]), false)
    error_message = "notify_issues.healths needs at least one of silent, miswired, overdue, declined and failing, and takes no other."
  }
}

variable "audience" {
  description = "Audience that OIDC tokens must carry. Workflows pass the same value as the action's `audience`."
  type        = string
  default     = "duegate"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]{1,200}$", var.audience))
    error_message = "audience must be 1 to 200 printable characters, with no spaces."
  }
}

variable "oidc_issuer" {
  description = "Issuer of the Actions OIDC tokens. By default, that of the GitHub at github_api_url."
  type        = string
  default     = null

  validation {
    condition     = var.oidc_issuer == null || can(regex(local.safe_url, var.oidc_issuer))
    error_message = "oidc_issuer must be an https:// URL (http:// only on loopback)."
  }
}

variable "github_api_url" {
  description = "GitHub's REST API. On Enterprise Server it is https://HOST/api/v3, and with data residency https://api.NAME.ghe.com."
  type        = string
  default     = "https://api.github.com"
  nullable    = false

  validation {
    condition     = can(regex(local.safe_url, var.github_api_url))
    error_message = "github_api_url must be an https:// URL (http:// only on loopback)."
  }
}

variable "throttle" {
  description = "Requests a second that the API accepts, steadily and in a burst. Gates and webhooks each have this allowance."
  type        = object({ rate = optional(number, 50), burst = optional(number, 200) })
  default     = {}
  nullable    = false

  validation {
    condition     = var.throttle.rate >= 1 && var.throttle.burst >= 1 && var.throttle.burst % 1 == 0
    error_message = "throttle needs a rate of at least 1 and a whole burst of at least 1; API Gateway refuses every request at 0."
  }
}

variable "memory_mb" {
  description = "Memory of each function. Lambda gives processor time in proportion."
  type        = number
  default     = 256
  nullable    = false

  validation {
    condition     = var.memory_mb >= 128 && var.memory_mb <= 10240 && var.memory_mb % 1 == 0
    error_message = "memory_mb must be a whole number from 128 to 10240."
  }
}

variable "log_retention_days" {
  description = "Days for which the functions' logs and the access log are kept."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = contains(local.log_retentions, var.log_retention_days)
    error_message = "log_retention_days must be one that CloudWatch offers: ${join(", ", local.log_retentions)}."
  }
}

variable "deletion_protection" {
  description = "Whether DynamoDB refuses to delete the table. Apply false before a destroy."
  type        = bool
  default     = true
  nullable    = false
}

variable "starts" {
  description = "Whether the service starts the workflows that give a start_cron. The App then needs Actions: write: see docs/starts.md."
  type        = bool
  default     = false
  nullable    = false
}

variable "create_alarms" {
  description = "Whether to create the CloudWatch alarms."
  type        = bool
  default     = true
  nullable    = false
}

variable "alarm_on_failing" {
  description = "Whether a gated job whose newest run failed raises an alarm. Off, since a job that catches things is doing its work."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = var.create_alarms || !var.alarm_on_failing
    error_message = "alarm_on_failing needs create_alarms."
  }
}

variable "alarm_topic_arn" {
  description = "SNS topic, in the same region, that hears when an alarm starts and ends. With none, alarms show only in CloudWatch."
  type        = string
  default     = null

  validation {
    condition     = var.alarm_topic_arn == null || can(regex("^arn:aws[a-z-]*:sns:[a-z0-9-]+:[0-9]{12}:[A-Za-z0-9_-]+$", var.alarm_topic_arn))
    error_message = "alarm_topic_arn must be the ARN of a standard SNS topic, such as arn:aws:sns:us-east-1:123456789012:alerts."
  }
}

variable "create_dashboard" {
  description = "Whether to create the CloudWatch dashboard."
  type        = bool
  default     = true
  nullable    = false
}

variable "permissions_boundary_arn" {
  description = "IAM policy to set as the boundary of both roles, for accounts that demand one."
  type        = string
  default     = null

  validation {
    condition     = var.permissions_boundary_arn == null || can(regex("^arn:aws[a-z-]*:iam::([0-9]{12}|aws):policy/.+$", var.permissions_boundary_arn))
    error_message = "permissions_boundary_arn must be the ARN of an IAM policy."
  }
}

variable "tags" {
  description = "Tags for every resource that takes them."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for key, value in var.tags : try(length(key) >= 1 && length(key) <= 128 && length(value) <= 256 && !startswith(lower(key), "aws:"), false)])
    error_message = "tags: a key is 1 to 128 characters and does not start with `aws:`, and a value is at most 256."
  }
}

locals {
  checkout_dist_dir = "${path.module}/../../../../dist"
  log_retentions    = [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653]
  safe_url          = "^(https://[^/\\s?#@]+|http://(127\\.0\\.0\\.1|localhost)(:[0-9]+)?)(/[^\\s?#]*)?$"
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

  validation {
    condition     = alltrue([for id in var.operators : can(regex("^[1-9][0-9]*$", id))])
    error_message = "Give numeric user ids, not logins: `gh api users/NAME --jq .id` prints one."
  }
}

variable "console_limits" {
  description = "The console's requests a second, its burst, and how many copies of it may run, so that it leaves the gates room. A concurrency of -1 sets no limit."
  type        = object({ rate = optional(number, 20), burst = optional(number, 40), concurrency = optional(number, 10) })
  default     = {}
  nullable    = false
}

variable "console_url" {
  description = "The service's address, if people reach it under a domain of your own. By default it is the API's."
  type        = string
  default     = null
}
