#![no_main]
focalis_fuzz::target!();
