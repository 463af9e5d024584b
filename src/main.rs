//! The `colloq` command.

fn main() -> std::process::ExitCode {
    colloq::main()
}
