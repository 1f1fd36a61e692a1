//! Lets this crate's tests and examples find a library that is outside the loader's path.

fn main() {
    let libdir = std::env::var("DEP_SLURM_LIBDIR").expect("spur-sys sets it");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libdir}");
}
