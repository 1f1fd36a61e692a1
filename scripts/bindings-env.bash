# Sourced by lint and check-bindings, with $source and $build set. It puts the Python tools, in a
# virtual environment, and the installed Spur on the paths, and keeps every product in the build.
# shellcheck disable=SC2034,SC2154

"$source/scripts/install-deps" bindings
command -v cargo >/dev/null || { echo 'the Rust binding needs Rust 1.85 or later, from rustup' >&2 && exit 1; }

[[ -e $build/prefix/lib/pkgconfig/spur.pc ]] || "$source/scripts/build" "$build"
[[ -e $build/venv ]] || python3 -m venv "$build/venv"
"$build/venv/bin/pip" install -q -r "$source/scripts/python-tools.txt"

export PATH=$build/venv/bin:$build/prefix/bin:$PATH PKG_CONFIG_PATH=$build/prefix/lib/pkgconfig
export CARGO_TARGET_DIR=$build/cargo MYPY_CACHE_DIR=$build/mypy RUFF_NO_CACHE=true PYTHONDONTWRITEBYTECODE=1
cargo_manifest=$source/bindings/rust/Cargo.toml
