//! Holds the clients' `protocol.ts` files to the Rust types that they are generated from.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

const UPDATE: &str = "UPDATE_DOCS=1 cargo test types_are_current";

/// Declarations by name.
#[derive(Default)]
pub struct Types(BTreeMap<String, String>);

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl TypeVisitor for Types {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        let is_declared_by_us = T::output_path().is_some();
        if is_declared_by_us && !self.0.contains_key(&T::ident(&config())) {
            // The comments stay in Rust, so that rewording one changes nothing here.
            let declaration = T::decl(&config());
            let code = declaration.lines().map(str::trim).filter(|it| !it.starts_with(['/', '*']));
            let code = code.collect::<Vec<_>>().join(" ");
            self.0.insert(T::ident(&config()), format!("export {code}\n\n"));
            T::visit_dependencies(self);
        }
    }
}

impl Types {
    /// Gives the type's name.
    pub fn declare<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::visit_generics(self);
        T::name(&config())
    }

    /// The file at `path` has to hold the `imports`, the declarations and the `rest`.
    pub fn assert_current(self, path: &str, imports: &str, rest: &str) {
        let types: String = self.0.into_values().collect();
        let text =
            format!("// Generated from the Rust types by `{UPDATE}`.\n{imports}\n{types}{rest}");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "run `{UPDATE}`");
    }
}
