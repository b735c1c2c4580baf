# shellcheck shell=bash
# What the script tests share. `make check` sets ONCOWALK (the program) and SOURCE (the top of the tree).

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch/home INPUTRC=/dev/null LC_ALL=C.UTF-8
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME ONCOWALK_BUILTIN ONCOWALK_CATALOGUE
mkdir "$HOME" "$scratch/bin"
ln -s "$ONCOWALK" "$scratch/bin/oncowalk"
PATH=$scratch/bin:$PATH
failures=0

# check NAME COMMAND...: one case, in an empty folder. The first command in it that fails, fails it.
check() {
    local name=$1
    shift
    (
        set -eEo pipefail
        trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
        cd "$(mktemp -d -p "$scratch")"
        "$@"
    ) >"$scratch/log" 2>&1 </dev/null
    # Not `if (...)`, which would switch set -e off.
    # shellcheck disable=SC2181
    if [ $? -eq 0 ]; then
        echo "ok $name"
    else
        echo "not ok $name"
        sed 's/^/    /' "$scratch/log"
        failures=$((failures + 1))
    fi
}

check_each_test_function() {
    for name in $(compgen -A function test_); do
        check "${name#test_}" "$name"
    done
}

finish() {
    exit $((failures > 0))
}

same() {
    [ "$1" = "$2" ] || { printf 'expected: %s\n     got: %s\n' "$2" "$1" && false; }
}

holds() {
    grep -qF -e "$2" "$1" || { printf '%s lacks "%s":\n' "$1" "$2" && cat "$1" && false; }
}

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    same "$status" "$expected" || { cat err && false; }
}

# Retries a command for up to 30 seconds, or $SLOWDOWN times that.
eventually() {
    for _ in $(seq $((600 * ${SLOWDOWN:-1}))); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.05
    done
    "$@"
}
