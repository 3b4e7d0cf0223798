#!/usr/bin/env bash
# Checks infra/terraform with no account: format, tflint, validate, the plan tests, and actionlint on rendered
# workflows. It works on a copy, so the checkout gains no lock file and its dist/ and state are left alone.
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

touch "$work/empty.tfrc"
export TF_CLI_CONFIG_FILE=$work/empty.tfrc CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0

copy_sources() {
  mkdir -p "$1/dist"
  # A plan only hashes the zips.
  echo decide >"$1/dist/decide.zip"
  echo record >"$1/dist/record.zip"
  echo console >"$1/dist/console.zip"
  tar -C "$repo" --exclude .terraform --exclude .terraform.lock.hcl --exclude '*.tfstate*' --exclude terraform.tfvars \
    -cf - infra/terraform | tar -C "$1" -xf -
}

# OpenTofu's mock_provider has no source, so its copy of each test gets the mocks written out.
inline_mocks() {
  sed -i.bak -e "\|source = \"./tests/mocks\"|{r $1/mocks/aws.tfmock.hcl" -e 'd;}' "$1"/*.tftest.hcl
}

# The root module's tests reach both modules and both examples, and a plan validates what it plans.
check_with() {
  local program=$1 root=$work/$1/infra/terraform
  "$program" version | sed -n 1p
  copy_sources "$work/$program"
  "$program" -chdir="$root" fmt -check -diff -recursive
  [[ $program != tofu ]] || inline_mocks "$root/tests"
  "$program" -chdir="$root" init -no-color -plugin-dir="$repo/.tools/terraform-providers" >/dev/null
  "$program" -chdir="$root" validate -no-color
  "$program" -chdir="$root" test -no-color
}

# Each caller is pointed at a local copy of the example, so actionlint also checks the inputs and secrets it passes.
lint_rendered_workflows() {
  local module=$work/terraform/infra/terraform/modules/rollout project=$work/rendered settings name content
  mkdir -p "$project/.git" "$project/.github/workflows"
  cp "$repo/examples/reusable/audit.yml" "$project/.github/workflows/audit.yml"
  terraform -chdir="$module" init -no-color -plugin-dir="$repo/.tools/terraform-providers" >/dev/null
  for settings in "$repo"/infra/terraform/tests/rendered/*.tfvars; do
    echo 'join(" ", [for name, content in local.workflows : join(":", [name, base64encode(content)])])' |
      terraform -chdir="$module" console -var-file="$settings" | tr -d '"' | tr ' ' '\n' >"$work/callers"
    while IFS=: read -r name content; do
      name=$project/.github/workflows/$(basename "$settings" .tfvars)-$name
      base64 --decode <<<"$content" >"$name.yml"
      sed 's|^    uses: .*|    uses: ./.github/workflows/audit.yml|' "$name.yml" >"$name-local.yml"
    done <"$work/callers"
  done
  (cd "$project" && actionlint && echo "actionlint passed $(find .github -name '*-local.yml' | wc -l) rendered callers")
}

tflint --chdir="$repo/infra/terraform" --recursive --config="$repo/infra/terraform/.tflint.hcl"
check_with terraform
check_with tofu
lint_rendered_workflows
