//! Finds the installed Spur with pkg-config, and generates declarations from its headers.

use std::{env, error::Error, path::PathBuf};

use bindgen::callbacks::{IntKind, ParseCallbacks};

const HEADERS: &str = "\
#include <slurm/slurm.h>
#include <slurm/slurmdb.h>
#include <slurm/spur.h>
#include <slurm/spur_compat.h>
";

/// bindgen reads every literal as signed, which would make NO_VAL64 -2.
#[derive(Debug)]
struct WideConstants;

impl ParseCallbacks for WideConstants {
    fn int_macro(&self, name: &str, value: i64) -> Option<IntKind> {
        (value < 0 && name.ends_with("64")).then_some(IntKind::U64)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let spur = pkg_config::probe_library("spur")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let header = out.join("all.h");

    // Dependents read this as DEP_SLURM_LIBDIR, to give their programs a run path.
    let libdir = pkg_config::get_variable("spur", "libdir")?;
    println!("cargo::metadata=libdir={libdir}");

    // A Spur that is installed anew may have other headers.
    let includedir = pkg_config::get_variable("spur", "includedir")?;
    println!("cargo::rerun-if-changed={includedir}/slurm");

    std::fs::write(&header, HEADERS)?;
    let includes = spur.include_paths.iter();
    bindgen::builder()
        .header(header.to_string_lossy())
        .clang_args(includes.map(|path| format!("-I{}", path.display())))
        .allowlist_file(r".*/slurm/.*\.h")
        // Flags are written as SLURM_BIT(n), which only the compiler can evaluate.
        .clang_macro_fallback()
        .clang_macro_fallback_build_dir(&out)
        .prepend_enum_name(false)
        .derive_default(true)
        .parse_callbacks(Box::new(WideConstants))
        .generate()?
        .write_to_file(out.join("bindings.rs"))?;
    Ok(())
}
