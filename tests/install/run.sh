#!/usr/bin/env bash
# Uses Spindrift from outside its checkout, in one of the ways that docs/installing.md gives: run.sh WAY BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset SPINDRIFT_ASSETS
prefix="$scratch/moved here"

fail() { echo "$*" >&2 && exit 1; }
hash_from() { "$1" simulate campfire --time 0.5 --json | grep -oE '[0-9a-f]{16}"' | tr -d '"'; }
expected=$(hash_from "$build/spindrift")
expect_hash() { [[ $1 == "$expected" ]] || fail "the hash is '$1', and the build's own is $expected"; }

install_and_move() {
  cmake --install "$build" --prefix "$scratch/first"
  mv "$scratch/first" "$prefix"
}

# Takes the folder to build in, and then options for CMake. Debian's default of -fpie would hide code that is not PIC.
build_consumer() {
  cmake -S "$source/tests/install/consumer" -G Ninja -DCMAKE_CXX_FLAGS=-fno-pie -DCMAKE_EXE_LINKER_FLAGS=-no-pie -B "$@"
  cmake --build "$1" --parallel "$(nproc)"
  expect_hash "$("$1/consumer")"
  expect_hash "$("$1/plugin_host")"
  if readelf --dynamic "$1"/{consumer,libplugin.so} | grep -E 'NEEDED.*lib(GL|EGL|OpenGL|glfw)'; then fail "it needs OpenGL"; fi
}

case $1 in
  RunsFromAMovedPrefix)
    install_and_move
    expect_hash "$(hash_from "$prefix/bin/spindrift")"
    diff -r "$source/assets/images" "$prefix/share/spindrift/images"
    if grep -rF -e "$source/" -e "$scratch" --include='*.cmake' "$prefix"; then fail "the package names a folder"; fi
    rm -r "$prefix/share"
    if "$prefix/bin/spindrift" check campfire 2>message; then fail "it took its scenes from elsewhere"; fi
    grep SPINDRIFT_ASSETS message
    ;;
  LinksWithFindPackage)
    install_and_move
    build_consumer "$scratch/consumer" -DCMAKE_PREFIX_PATH="$prefix"
    ;;
  LinksWithFetchContent)
    # The working files, and not the last commit. The folder is always the same, so that ccache can help.
    work=$build/fetch_content
    rm -rf "$work" && mkdir -p "$work/origin"
    cp -r "$source"/{CMakeLists.txt,assets,cmake,host,kernels} "$work/origin"
    git -C "$work/origin" init --quiet --initial-branch=main
    git -C "$work/origin" add .
    git -C "$work/origin" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message=Test
    # With no build type, nothing is optimised.
    build_consumer "$work/consumer" -DSPINDRIFT_URL="file://$work/origin" -DSPINDRIFT_CUDA=OFF \
      -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" -DCMAKE_PROJECT_consumer_INCLUDE="$source/tests/install/precompile.cmake"
    ninja -C "$work/consumer" -t commands >build.txt
    grep -q -e -Wall build.txt || fail "the library's commands are not listed"
    if grep -m 1 -e -Werror build.txt; then fail "a subproject's warnings are errors"; fi
    rm -rf "$work"
    ;;
  RunsFromTheDebAndTheTarball)
    cpack --config "$build/CPackConfig.cmake" -B packages
    dpkg-deb --field packages/spindrift_*.deb Depends | grep libassimp
    dpkg-deb --extract packages/spindrift_*.deb deb
    expect_hash "$(hash_from deb/usr/bin/spindrift)"
    tar -xf packages/spindrift-*.tar.gz
    expect_hash "$(hash_from spindrift-*/bin/spindrift)"
    ;;
  *) fail "there is no way called $1" ;;
esac
