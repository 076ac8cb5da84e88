//! Writes the VS Code extension's `protocol.ts` from the types that the server sends and reads.

use std::collections::BTreeMap;

use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request::Request;
use ts_rs::{Config, TS, TypeVisitor};

use super::protocol::{Answer, AskModel, ShowNotice, ShowProposal, ShowReport, WithdrawProposal};
use crate::operations::status::DraftStatus;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test typescript";
const IMPORTS: &str = r#"import { type MessageType, NotificationType, RequestType } from "vscode-languageclient/node";"#;

struct Module {
    config: Config,
    types: BTreeMap<String, String>,
    messages: String,
}

impl TypeVisitor for Module {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        let is_declared_by_us = T::output_path().is_some();
        if is_declared_by_us && !self.types.contains_key(&T::ident(&self.config)) {
            // The comments stay in Rust, so that rewording one changes nothing here.
            let declaration = T::decl(&self.config);
            let code = declaration.lines().map(str::trim).filter(|it| !it.starts_with(['/', '*']));
            let code = code.collect::<Vec<_>>().join(" ");
            self.types.insert(T::ident(&self.config), format!("export {code}\n\n"));
            T::visit_dependencies(self);
        }
    }
}

impl Module {
    fn declare<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    fn notification<N: Notification<Params: TS>>(&mut self, name: &str) {
        let (params, method) = (self.declare::<N::Params>(), N::METHOD);
        self.messages +=
            &format!("export const {name} = new NotificationType<{params}>({method:?});\n");
    }

    fn request<R: Request<Params: TS, Result: TS>>(&mut self, name: &str) {
        let (params, result) = (self.declare::<R::Params>(), self.declare::<R::Result>());
        let method = R::METHOD;
        self.messages += &format!(
            "export const {name} = new RequestType<{params}, {result}, void>({method:?});\n"
        );
    }
}

#[test]
fn the_extensions_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut module = Module { config, types: BTreeMap::new(), messages: String::new() };
    module.declare::<Answer>();
    module.declare::<DraftStatus>();
    module.notification::<ShowNotice>("showNotice");
    module.notification::<ShowReport>("showReport");
    module.notification::<WithdrawProposal>("withdrawProposal");
    module.request::<ShowProposal>("showProposal");
    module.request::<AskModel>("askModel");

    let types: String = module.types.into_values().collect();
    let text = format!(
        "// Generated from the Rust types by `{UPDATE}`.\n{IMPORTS}\n\n{types}{}",
        module.messages
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/src/protocol.ts");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run `{UPDATE}`");
}
