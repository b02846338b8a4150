//! The `toyc` command. All printing, file access and exit statuses are in [`cli`].

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
