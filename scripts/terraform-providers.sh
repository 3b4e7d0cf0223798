#!/usr/bin/env bash
# Fills .tools/terraform-providers, the folder for `init -plugin-dir`, with the providers that the tests use.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mirror=$tools/terraform-providers

provide() {
  local namespace=$1 name=$2 version=$3
  local prefix=$tools/terraform-provider-$name platform registry
  [[ -d $mirror/registry.opentofu.org/$namespace/$name/$version ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "The $name provider is missing. Install micromamba so that it can come from conda-forge." >&2
    exit 1
  fi
  echo "installing terraform-provider-$name=$version" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "terraform-provider-$name=$version" >&2
  # Terraform and OpenTofu each look under their own registry's name, and follow a link only at the platform.
  for registry in registry.terraform.io registry.opentofu.org; do
    for platform in "$prefix"/plugins/*/*/"$name/$version"/*; do
      mkdir -p "$mirror/$registry/$namespace/$name/$version"
      ln -sfn "../../../../../${platform#"$tools"/}" "$mirror/$registry/$namespace/$name/$version/${platform##*/}"
    done
  done
}

provide hashicorp aws 6.46.0
provide integrations github 5.45.0
