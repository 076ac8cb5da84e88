# shellcheck shell=bash
# Installs what the editors' checks need, and skips what is there.

# Debian's Neovim is too old. code-server needs the Node that comes with it.
conda_packages=(nvim=0.12 code-server=4.114 actionlint=1.7 ruff=0.16 mypy=2.3)
declare -A debian_packages=([chromium]=chromium [luacheck]=lua-check [shellcheck]=shellcheck [ip]=iproute2)

need_editor_tools() {
  need_debian_packages
  need_conda_packages voicegate-ci "${conda_packages[@]}"
  need_node_modules editors/vscode
}

need_debian_packages() {
  local program missing=() as_root=()
  for program in "${!debian_packages[@]}"; do
    command -v "$program" >/dev/null || missing+=("${debian_packages[$program]}")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

# Where rustup cannot add the target, conda-forge has a toolchain with it.
need_wasm_target() {
  if ! timeout 60 rustup target add wasm32-unknown-unknown 2>/dev/null; then
    need_conda_packages voicegate-ci-wasm rust=1.96 rust-std-wasm32-unknown-unknown=1.96
  fi
}

# usage: need_conda_packages FOLDER_NAME PACKAGE...
need_conda_packages() {
  local tools=${XDG_CACHE_HOME:-$HOME/.cache}/$1 packages=("${@:2}")
  if [[ $(cat "$tools/.installed" 2>/dev/null) != "${packages[*]}" ]]; then
    rm -rf "$tools"
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge "${packages[@]}"
    echo "${packages[*]}" >"$tools/.installed"
  fi
  PATH=$tools/bin:$PATH
}

# usage: need_node_modules FOLDER [NPM_FLAG...]
need_node_modules() {
  local lock=$1/package-lock.json installed=$1/node_modules/.installed
  if ! cmp --silent "$lock" "$installed"; then
    npm --prefix "$1" ci "${@:2}"
    cp "$lock" "$installed"
  fi
}
