//! Answers the protocol's requests: who we are, which tools there are, and a call of one.

use std::sync::Arc;

use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool_handler};

use super::clients;
use super::tools::Tools;
use crate::project::{Overrides, Project};

const INSTRUCTIONS: &str = "voicegate keeps a writer's own voice, and the words they quote, intact. \
    Before you draft a script or post, read `guidance`. Then `check` the draft and mend it until no \
    error is left, `verify` that the mend kept the facts, and `audit` a script. Only then show it.";

pub struct Handler {
    tools: Tools,
    router: ToolRouter<Tools>,
}

impl Handler {
    pub fn new(project: Project, overrides: Overrides) -> Handler {
        let (tools, mut router) = (Tools::new(project, overrides), Tools::tool_router());
        for tool in router.map.values_mut().map(|route| &mut route.attr) {
            tool.input_schema = Arc::new(clients::plain_input(&tool.input_schema));
            tool.output_schema =
                tool.output_schema.as_deref().map(|it| Arc::new(clients::plain_output(it)));
            // Codex wants an approval for a tool that both writes and reaches out, and nobody can
            // give one to `codex exec`.
            if let Some(annotations) = tool.annotations.as_mut().filter(|_| !tools.has_judge) {
                annotations.open_world_hint = Some(false);
            }
        }
        Handler { tools, router }
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let folder = self.tools.project.root().display();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("voicegate", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "{INSTRUCTIONS} Paths start at {folder}, and stay inside it. If the drafts are \
                 elsewhere, the writer has to start this server as `voicegate mcp FOLDER`."
            ))
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(tool) = self.router.get(&request.name) {
            let sent = request.arguments.take().unwrap_or_default();
            match clients::as_meant(sent, &tool.input_schema) {
                Ok(meant) => request.arguments = Some(meant),
                Err(error) => {
                    return Ok(
                        CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()
                    );
                }
            }
        }
        self.router.call(ToolCallContext::new(&self.tools, request, context)).await
    }
}
