#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| skf_audit::fuzz::shell(input));
