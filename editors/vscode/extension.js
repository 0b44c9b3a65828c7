'use strict';

const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

let client;

function start(watcher) {
  const settings = vscode.workspace.getConfiguration('proviso');
  const server = {command: settings.get('path'), args: ['lsp', ...settings.get('arguments')]};
  client = new LanguageClient('proviso', 'proviso', server, {
    documentSelector: ['c', 'imp', 'gcl', 'pvl'].flatMap(
      language => [{scheme: 'file', language}, {scheme: 'untitled', language}]),
    synchronize: {fileEvents: watcher},
  });
  return client.start();
}

function stop() {
  return client?.isRunning() ? client.stop() : undefined;
}

exports.activate = context => {
  const watcher = vscode.workspace.createFileSystemWatcher('**/{*.h,compile_commands.json}');
  context.subscriptions.push(watcher, vscode.workspace.onDidChangeConfiguration(async change => {
    if (!change.affectsConfiguration('proviso')) return;
    await stop();
    await start(watcher);
  }));
  return start(watcher);
};

exports.deactivate = stop;
