//! Graphviz reads both graphs, of IR and of MIR.

use crate::support::tools::{Workspace, succeed};

const COLLATZ: &str = include_str!("../../testcases/tutorial/collatz.c");

pub fn check() -> Result<(), String> {
    let workspace = Workspace::new();
    workspace.write("a.c", COLLATZ);
    for (options, text) in [("=cfg", "phi i32"), ("=dom", "label_ret"), (" -emit-mir", "S_ENDPGM")]
    {
        let arguments = format!("-O1 a.c -o a.dot --emit-dot{options}");
        succeed(workspace.toyc().args(arguments.split(' ')))?;
        let drawing = workspace.run("dot -Tsvg a.dot")?;
        assert!(drawing.contains(text) && drawing.contains(">walk<"), "{drawing}");
    }
    Ok(())
}
