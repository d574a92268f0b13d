// Runs the TypeScript project in the current folder as an inline program of the
// Automation API, which needs the real pulumi CLI but no language host.
// Usage: node run.js PROJECT preview|up [--expect-no-changes]
const fs = require("fs");
const ts = require("typescript");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const [projectName, command, flag] = process.argv.slice(2);

async function program() {
    const source = fs.readFileSync("index.ts", "utf8");
    const { outputText } = ts.transpileModule(source, { compilerOptions: { module: "commonjs", target: "es2020" } });
    const exports = {};
    new Function("require", "exports", outputText)(require, exports);
    return exports;
}

async function main() {
    const stack = await LocalWorkspace.selectStack({ stackName: process.env.STACK, projectName, program }, { workDir: "." });
    const { stderr } = await stack[command]({
        diff: command === "preview",
        expectNoChanges: flag === "--expect-no-changes",
        onOutput: (text) => process.stdout.write(text),
    });
    process.stderr.write(stderr);
}

main().catch((err) => {
    console.error(err.message);
    process.exit(1);
});
