# shellcheck shell=bash
# Sourced from the repository's root: gets the Debian packages that this machine lacks, and says so first.

# shellcheck disable=SC2034
BUILD_PACKAGES=(gcc libc6-dev make pkg-config help2man libmicrohttpd-dev libuv1-dev libjansson-dev libinih-dev
    libsqlite3-dev liblz4-dev zlib1g-dev nettle-dev uthash-dev libpng-dev libyaml-dev libexpat1-dev libcurl4-openssl-dev)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

update_package_lists() {
    [[ ${lists_updated:-} ]] || as_root apt-get update -qq
    lists_updated=1
}

need_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. It needs the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    if ((${#missing[@]})); then
        echo "Installing Debian packages: ${missing[*]}"
        update_package_lists
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

# need_unpacked PACKAGE PATH: puts one program of a package on the PATH. Installing it would start its service.
need_unpacked() {
    local tools=$PWD/build/tools
    PATH=$tools/$(dirname "$2"):$PATH
    if ! command -v "$(basename "$2")" >/dev/null; then
        echo "Unpacking $(basename "$2") from the Debian package $1 into build/tools"
        update_package_lists
        mkdir -p "$tools"
        (cd "$tools" && apt-get download -qq "$1" 2>/dev/null && dpkg-deb -x "$1"_*.deb . && rm "$1"_*.deb)
    fi
}

# The console's checkers and its browser driver, at the versions in package-lock.json.
need_node_tools() {
    command -v npm >/dev/null || need_packages nodejs npm
    if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
        echo "Installing the npm packages of package.json into node_modules"
        npm ci --silent --ignore-scripts --no-audit --no-fund
    fi
    PATH=$PWD/node_modules/.bin:$PATH
}
