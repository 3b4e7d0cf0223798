# The service alone, inside a configuration of your own, with its alarms sent to an address.

terraform {
  required_version = ">= 1.9"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

variable "owner_id" {
  description = "Numeric id of your GitHub organisation."
  type        = string
}

variable "alarm_email" {
  description = "Who hears of alarms. AWS first mails a link to confirm."
  type        = string
}

resource "aws_sns_topic" "alarms" {
  name = "duegate-alarms"
}

resource "aws_sns_topic_subscription" "email" {
  topic_arn = aws_sns_topic.alarms.arn
  protocol  = "email"
  endpoint  = var.alarm_email
}

module "duegate" {
  source = "../../modules/service"

  owner_ids       = [var.owner_id]
  alarm_topic_arn = aws_sns_topic.alarms.arn
}

output "duegate" {
  description = "What `duegate setup` and `duegate doctor` need: url, secret_arn and table."
  value       = module.duegate
}
