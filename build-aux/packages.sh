# shellcheck shell=sh
# Installs Debian packages for quickstart and CI. Source it from the top of the tree.

# The build dependencies in debian/control, one to a line, with "|" between alternatives.
# Those that only the tests need are left out unless the argument is "check".
needed_packages() {
    printf '%s\n' gcc libc6-dev make autoconf automake ca-certificates
    sed -n '/^Build-Depends:/,/^[A-Z]/s/^ //p' debian/control | grep -v '^debhelper' |
        if [ "$1" = check ]; then cat; else grep -v nocheck; fi |
        sed 's/([^)]*)//g; s/<.*>//; s/[ ,]//g'
}

is_installed() {
    # shellcheck disable=SC2046
    dpkg-query -W -f '${db:Status-Status}\n' $(echo "$1" | tr '|' ' ') 2>/dev/null | grep -qx installed
}

may_use_sudo() {
    command -v sudo >/dev/null || return 1
    [ "${ONCOWALK_SUDO-}" = yes ] && return
    (: </dev/tty) 2>/dev/null || return 1
    printf 'Install them with sudo apt-get? [y/N] ' >/dev/tty
    read -r answer </dev/tty
    case $answer in [yY]*) ;; *) return 1 ;; esac
}

# Does nothing on a system without apt-get: there, configure names what is missing.
install_packages() {
    command -v apt-get >/dev/null || return 0
    missing=
    for package; do
        is_installed "$package" || missing="$missing ${package%%|*}"
    done
    [ -n "$missing" ] || return 0
    echo "These packages are missing:$missing"
    sudo=
    if [ "$(id -u)" -ne 0 ]; then
        may_use_sudo || {
            echo "As root, run: apt-get install$missing"
            return 1
        }
        sudo=sudo
    fi
    # One unreachable source fails the update, but need not stop the install.
    $sudo apt-get update -qq || true
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
}
