#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| colloq::fuzzing::parse(bytes));
