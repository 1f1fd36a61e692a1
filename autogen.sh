#!/bin/sh
# Makes ./configure, which is not kept in git.
set -eu
cd "$(dirname "$0")"
exec autoreconf --install --warnings=all,no-portability
