//! Lets a plain `async fn` handle a command. Its parameters after the call are read from the JSON
//! arguments, and its result is the answer.

use std::marker::PhantomData;

use anyhow::{Context, Result};
use futures::future::LocalBoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A handler without its types, so that all fit into one table.
pub trait Handler<On>: Sync {
    fn handle<'a>(&'a self, call: &'a On, given: &'a Given) -> Answering<'a>;
}

type Answering<'a> = LocalBoxFuture<'a, Result<Value>>;

pub struct Typed<F, Arguments>(F, PhantomData<fn(Arguments)>);

pub const fn typed<F, Arguments>(handler: F) -> Typed<F, Arguments> {
    Typed(handler, PhantomData)
}

pub struct Given {
    pub arguments: Vec<Value>,
    pub takes: &'static str,
}

impl Given {
    /// One that is left out is null, which an `Option` takes.
    pub fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        let value = self.arguments.get(index).cloned().unwrap_or_default();
        serde_json::from_value(value).with_context(|| format!("This command takes {}", self.takes))
    }
}

/// Implements [`Handler`] for the functions with so many arguments.
macro_rules! handler {
    ($($Argument:ident $index:literal),*) => {
        impl<On, F, Answer, $($Argument),*> Handler<On> for Typed<F, ($($Argument,)*)>
        where
            F: AsyncFn(&On, $($Argument),*) -> Result<Answer> + Sync,
            Answer: Serialize,
            $($Argument: DeserializeOwned,)*
        {
            fn handle<'a>(&'a self, call: &'a On, _given: &'a Given) -> Answering<'a> {
                Box::pin(async { Ok(json!(self.0(call, $(_given.get($index)?),*).await?)) })
            }
        }
    };
}

handler!();
handler!(First 0);
handler!(First 0, Second 1);
