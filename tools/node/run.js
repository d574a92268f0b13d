// Runs the pulumi CLI on the TypeScript project in the current folder. The program is served
// as the Automation API serves an inline one, so no language host is needed.
// Usage: node run.js PULUMI-ARGUMENTS... With none, it only compiles the program.
const { spawn } = require("child_process");
const crypto = require("crypto");
const fs = require("fs");
const grpc = require("@grpc/grpc-js");
const { LanguageServer } = require("@pulumi/pulumi/automation/server");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");

// The compiler takes longer to load than most programs to run, so its output is kept.
function compiled() {
    const source = fs.readFileSync("index.ts", "utf8");
    const file = `.index-${crypto.createHash("sha256").update(source).digest("hex")}.js`;
    if (!fs.existsSync(file)) {
        const compilerOptions = { module: "commonjs", target: "es2020" };
        fs.writeFileSync(file, require("typescript").transpileModule(source, { compilerOptions }).outputText);
    }
    return fs.readFileSync(file, "utf8");
}

async function program() {
    // Transforms are called outside an inline program's own context, where the SDK would drop their secrets.
    global.globalStore = require("@pulumi/pulumi/runtime/state").getStore();
    const exports = {};
    new Function("require", "exports", code)(require, exports);
    return exports;
}

const code = compiled();
if (process.argv.length === 2) process.exit(0);

const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(LanguageRuntimeService, new LanguageServer(program));
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (err, port) => {
    if (err) throw err;
    // Node makes a pipe non-blocking when it first uses it, which would cut the CLI's output short.
    void [process.stdout, process.stderr];
    spawn("pulumi", [...process.argv.slice(2), `--client=127.0.0.1:${port}`], { stdio: "inherit" })
        .on("exit", (status) => process.exit(status ?? 1));
});
