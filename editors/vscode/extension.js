const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("diagrammar").get("command");
  client = new LanguageClient("diagrammar", { command, args: ["lsp"] }, { documentSelector: ["diag"] });
  return client.start();
};

exports.deactivate = () => client?.stop();
