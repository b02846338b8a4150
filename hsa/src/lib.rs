//! AMD's libraries, loaded when they are first needed: the HSA runtime, which launches a kernel,
//! and comgr, which assembles one. This is the only crate of toyc with `unsafe` code.
//!
//! A process launches one kernel, because a page fault stops all of its queues for good. So nothing
//! here is freed but the queue, and the driver takes back the rest when the process ends.

mod card;
mod comgr;
mod dispatch;

use std::path::PathBuf;

use libloading::Library;

pub use self::card::{Card, Kernel, Missing};
pub use self::comgr::Comgr;
pub use self::dispatch::{Dispatch, State};

/// What a call has failed at, in words.
pub type Result<T> = std::result::Result<T, String>;

/// Looks under `ROCM_PATH`, then in ROCm's usual place, and then where the system keeps libraries.
fn open(name: &str) -> Option<&'static Library> {
    // The C library of a static program cannot share the process with another.
    if cfg!(target_feature = "crt-static") {
        return None;
    }
    let roots = std::env::var_os("ROCM_PATH").filter(|root| !root.is_empty());
    let roots = roots.map(PathBuf::from).into_iter().chain(["/opt/rocm".into()]);
    let mut paths = roots.map(|root| root.join("lib").join(name)).chain([name.into()]);
    // SAFETY: loading runs the library's initialisers. AMD's are made to be loaded in this way, and
    // the library is never unloaded.
    let library = paths.find_map(|path| unsafe { Library::new(path) }.ok())?;
    Some(Box::leak(Box::new(library)))
}

/// Declares a structure of a library's functions, with the types that its header gives them.
macro_rules! functions {
    ($table:ident { $($name:ident($($param:ty),*) $(-> $result:ty)?;)* }) => {
        pub(crate) struct $table {
            $(pub $name: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
        }

        impl $table {
            fn load(library: &'static libloading::Library) -> Option<$table> {
                Some($table {
                    // SAFETY: the type is the header's, and the library stays loaded.
                    $($name: *unsafe { library.get(stringify!($name).as_bytes()) }.ok()?,)*
                })
            }
        }
    };
}
use functions;

/// Both libraries give 0 for success.
type Status = u32;
/// Stands for an object of either library.
type Handle = u64;

fn check(status: Status, task: &str) -> Result<()> {
    if status == 0 {
        Ok(())
    } else {
        Err(format!("AMD's runtime cannot {task} (status {status:#x})"))
    }
}
