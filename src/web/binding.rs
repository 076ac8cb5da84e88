//! All that the WebAssembly module exports. A call is its JSON and then a file's bytes, which the
//! page writes into one buffer. The reply is read from the same one.

use std::cell::RefCell;

use super::Desk;

thread_local! {
    static DESK: RefCell<Desk> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it lies.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Answers the call in the buffer, and gives the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn call(json_length: usize) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let bytes = buffer.split_off(json_length);
        *buffer = DESK.with_borrow_mut(|desk| desk.answer(buffer, bytes));
        buffer.len()
    })
}
