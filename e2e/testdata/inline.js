// Runs the JavaScript program in $PROGRAM as an Automation API inline program with the default workspace. The engine then
// has its project in a temporary folder, and starts the providers in this one. The settings in $PROJECT are JSON.
// Usage: node inline.js STACK up|destroy|cancel [URN-TO-REPLACE]
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const [stackName, command, ...replace] = process.argv.slice(2);
const projectSettings = JSON.parse(process.env.PROJECT);
projectSettings.main = process.cwd(); // as the default settings have it
const program = async () => new Function("k8s", process.env.PROGRAM)(require("@pulumi/kubernetes"));

LocalWorkspace.createOrSelectStack({ stackName, projectName: projectSettings.name, program }, { projectSettings })
    .then((stack) => stack[command]({ replace, onOutput: (text) => process.stdout.write(text) }))
    .catch((error) => {
        console.error(error.message);
        process.exit(1);
    });
