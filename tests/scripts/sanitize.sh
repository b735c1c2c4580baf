#!/bin/bash
# tests/scripts/sanitize.sh [address] [thread]: every test under ASan with UBSan, and under TSan.
# Each has its own build, in build-address/ and build-thread/. TSan is far faster with CC=clang.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
[ $# -gt 0 ] || set -- address thread
[ -f "$top/configure" ] || autoreconf --install "$top"

# GLib's own allocator would hide its blocks. A finding's status is one that no test expects.
export G_SLICE=always-malloc SLOWDOWN=5
export ASAN_OPTIONS=exitcode=66 UBSAN_OPTIONS=print_stacktrace=1:exitcode=66
export LSAN_OPTIONS="suppressions=$top/tests/scripts/leaks.supp:print_suppressions=0"
export TSAN_OPTIONS="suppressions=$top/tests/scripts/races.supp halt_on_error=1 atexit_sleep_ms=0 ${TSAN_OPTIONS-}"

# Compiles tsan_glib.c, and prints what links it in.
glib_wrappers() {
    local source=$top/tests/scripts/tsan_glib.c
    # shellcheck disable=SC2046
    ${CC-cc} -c -g "$source" $(pkg-config --cflags glib-2.0) -o tsan_glib.o
    sed -n 's/^WRAP([^,]*, \([a-z_]*\).*/-Wl,--wrap=\1/p' "$source" | xargs echo tsan_glib.o -lglib-2.0
}

for sanitizer; do
    flags="-O1 -g -fno-omit-frame-pointer -fsanitize=$sanitizer"
    [ "$sanitizer" != address ] || flags+=',undefined -fno-sanitize-recover=all'
    mkdir -p "$top/build-$sanitizer"
    cd "$top/build-$sanitizer"
    [ -f Makefile ] || ../configure --quiet CFLAGS="$flags"
    libraries=
    [ "$sanitizer" != thread ] || libraries=$(glib_wrappers)
    make -s -j"$(nproc)" check VERBOSE=yes LIBS="$libraries"
done
