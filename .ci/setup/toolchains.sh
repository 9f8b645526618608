# shellcheck shell=bash
# The toolchains that tests/agents runs for real. A test whose toolchain is missing skips.
toolchains="${XDG_CACHE_HOME:-$HOME/.cache}/moored-ci"
mkdir -p "$toolchains"

if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
  # Maven's plugins and JUnit come from Debian's own Maven repository, so the tests need no Maven Central.
  java_packages=(default-jdk-headless maven junit4 libsurefire-java libmaven-{compiler,resources}-plugin-java)
  if ! dpkg -s "${java_packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${java_packages[@]}" >/dev/null
  fi
fi

from_conda() {  # PROGRAM PACKAGE
  if ! command -v "$1" >/dev/null && command -v micromamba >/dev/null; then
    [ -x "$toolchains/$2/bin/$1" ] || micromamba create -y -q -p "$toolchains/$2" -c conda-forge "$2"
    export PATH="$PATH:$toolchains/$2/bin"
  fi
}
from_conda go go-nocgo
from_conda cargo rust
from_conda gradle gradle
from_conda actionlint actionlint
from_conda node nodejs

if command -v npm >/dev/null; then
  [ -x "$toolchains/node/node_modules/.bin/jest" ] ||
    npm install --silent --no-audit --no-fund --prefix "$toolchains/node" jest@29 vitest@3 typescript@5 eslint@9
  export MOORED_TEST_NODE_MODULES="$toolchains/node/node_modules"
fi
