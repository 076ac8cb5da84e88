fn main() -> std::process::ExitCode {
    voicegate::run()
}
