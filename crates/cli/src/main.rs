//! The `focalis` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    // candle's own pool spins against ours, and only this variable turns it off.
    // SAFETY: no other thread exists yet.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    focalis_cli::run(std::env::args_os().skip(1)).into()
}
