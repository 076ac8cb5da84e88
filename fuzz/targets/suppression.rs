#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| voicegate::fuzzing::suppression(text));
