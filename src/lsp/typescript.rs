//! Writes the VS Code extension's `protocol.ts` from the types that the server sends and reads.

use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request::Request;
use ts_rs::TS;

use super::protocol::{Answer, AskModel, ShowNotice, ShowProposal, ShowReport, WithdrawProposal};
use crate::operations::status::DraftStatus;
use crate::typescript::Types;

const IMPORTS: &str = r#"import { type MessageType, NotificationType, RequestType } from "vscode-languageclient/node";"#;

#[derive(Default)]
struct Module {
    types: Types,
    messages: String,
}

impl Module {
    fn notification<N: Notification<Params: TS>>(&mut self, name: &str) {
        let (params, method) = (self.types.declare::<N::Params>(), N::METHOD);
        self.messages +=
            &format!("export const {name} = new NotificationType<{params}>({method:?});\n");
    }

    fn request<R: Request<Params: TS, Result: TS>>(&mut self, name: &str) {
        let (params, result) =
            (self.types.declare::<R::Params>(), self.types.declare::<R::Result>());
        let method = R::METHOD;
        self.messages += &format!(
            "export const {name} = new RequestType<{params}, {result}, void>({method:?});\n"
        );
    }
}

#[test]
fn the_extensions_types_are_current() {
    let mut module = Module::default();
    module.types.declare::<Answer>();
    module.types.declare::<DraftStatus>();
    module.notification::<ShowNotice>("showNotice");
    module.notification::<ShowReport>("showReport");
    module.notification::<WithdrawProposal>("withdrawProposal");
    module.request::<ShowProposal>("showProposal");
    module.request::<AskModel>("askModel");

    let imports = format!("{IMPORTS}\n");
    module.types.assert_current("editors/vscode/src/protocol.ts", &imports, &module.messages);
}
