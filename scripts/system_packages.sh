#!/bin/sh
# Installs the Debian packages that the tests use as real peers, or names those that are missing.
set -eu

wanted=$(sed 's/#.*//' "$(dirname "$0")/../requirements/debian.txt")
command -v npm > /dev/null || wanted="$wanted npm"

if ! command -v dpkg-query > /dev/null; then
    echo "The tests need Debian or Ubuntu, with these packages:" $wanted >&2
    exit 1
fi

missing=""
for package in $wanted; do
    dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root=""
elif sudo -n true 2> /dev/null; then
    as_root="sudo"
else
    echo "The tests need packages that are missing. Install them with:" >&2
    echo "  sudo apt-get install --no-install-recommends$missing" >&2
    exit 1
fi
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing > /dev/null
