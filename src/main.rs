//! The `jaywalk` program.

fn main() -> std::process::ExitCode {
    jaywalk::cli::main()
}
