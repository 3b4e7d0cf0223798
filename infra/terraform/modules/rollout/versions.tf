terraform {
  required_version = ">= 1.9"

  required_providers {
    github = {
      source = "integrations/github"
      # 6.9.0 is reported to crash on reading a file that does not exist, as every first pull request does.
      version = ">= 5.45, != 6.9.0, < 7"
    }
  }
}
