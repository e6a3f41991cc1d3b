//! The `gasmap` command.

fn main() -> std::process::ExitCode {
    gasmap::command::main(std::env::args_os().skip(1).collect()).into()
}
