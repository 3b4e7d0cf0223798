#!/usr/bin/env bash
# Makes the named programs available: each is taken from the PATH, or installed into .tools/ and linked in .tools/bin.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mkdir -p "$tools/bin"
PATH=$PATH:$tools/bin

from_conda() {
  local program=$1 package=$2
  if ! command -v micromamba >/dev/null; then
    echo "$program is missing. Put it on the PATH, or install micromamba so that it can come from conda-forge." >&2
    exit 1
  fi
  echo "installing $package" >&2
  rm -rf "${tools:?}/$program"
  micromamba create --quiet --yes --prefix "$tools/$program" --override-channels --channel conda-forge "$package" >&2
  ln -sf "../$program/bin/$program" "$tools/bin/$program"
}

from_go() {
  echo "installing $1" >&2
  GOBIN=$tools/bin go install "$1"
}

install_tsc() {
  from_conda tsc typescript=5.9.3
  # The package's wrapper works only in an activated environment. The script behind it needs just a node on the PATH.
  ln -sf ../tsc/lib/node_modules/typescript/bin/tsc "$tools/bin/tsc"
  command -v node >/dev/null || ln -sf ../tsc/bin/node "$tools/bin/node"
}

# These are not a program, so only their folder shows that they are installed.
install_node_types() {
  [[ ! -d $tools/node-types/node_modules/@types/node ]] || return 0
  command -v npm >/dev/null || from_conda npm nodejs=24
  echo "installing @types/node" >&2
  PATH=$PATH:$tools/npm/bin npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$tools/node-types" @types/node@24.10.1 >&2
}

# Chromium needs the system's libraries, so it is the one program that is installed for the whole machine.
install_chromium() {
  if [[ -n ${CHROMIUM:-} ]] || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null; then
    return
  fi
  if ! grep -qsx 'ID=debian' /etc/os-release; then
    echo "chromium is missing. Install Chromium or Chrome, and put it on the PATH or name it in CHROMIUM." >&2
    exit 1
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "installing Debian's chromium" >&2
  "${apt[@]}" update >&2
  "${apt[@]}" install --no-install-recommends chromium >&2
}

for program in "$@"; do
  command -v "$program" >/dev/null && continue
  case $program in
    act) from_conda act act=0.2.87 ;;
    actionlint) from_conda actionlint actionlint=1.7.12 ;;
    aws-lambda-rie) from_go github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d ;;
    chromium) install_chromium ;;
    golangci-lint) from_conda golangci-lint golangci-lint=2.12.2 ;;
    goreleaser) from_conda goreleaser goreleaser=2.11.2 ;;
    moto_server) from_conda moto_server moto=5.1.22 ;;
    mypy) from_conda mypy mypy=2.3.0 ;;
    node) from_conda node nodejs=24 ;;
    node-types) install_node_types ;;
    python3) from_conda python3 python ;;
    shellcheck) from_conda shellcheck shellcheck=0.11 ;;
    terraform) from_conda terraform terraform=1.15.5 ;;
    tofu) from_conda tofu opentofu=1.11.5 ;;
    tsc) install_tsc ;;
    curl | gh | git | jq | tflint) from_conda "$program" "$program" ;;
    *)
      echo "no recipe for $program" >&2
      exit 1
      ;;
  esac
done
