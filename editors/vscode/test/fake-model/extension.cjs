// Chat models that hand each prompt to the mock judge. One takes too little, and one lacks consent.
const vscode = require("vscode");

const model = (name, maxInputTokens) => ({
  id: name.toLowerCase(),
  name,
  family: "fake",
  version: "1",
  maxInputTokens,
  maxOutputTokens: 4000,
  capabilities: {},
});

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("fake", {
    provideLanguageModelChatInformation: () => [
      model("Roomy", 100_000),
      model("Tiny", 300),
      model("Forbidden", 100_000),
    ],
    provideTokenCount: async (_, text) => Math.ceil(String(text).length / 4),
    async provideLanguageModelChatResponse({ id }, messages, _, progress) {
      if (id === "forbidden") throw vscode.LanguageModelError.NoPermissions();
      const body = messages[0].content.map((part) => part.value).join("");
      const response = await fetch(`${process.env.MOCK_JUDGE}/prompt`, { method: "POST", body });
      const text = await response.text();
      progress.report(new vscode.LanguageModelTextPart(text.slice(0, 5)));
      progress.report(new vscode.LanguageModelTextPart(text.slice(5)));
    },
  });
};
