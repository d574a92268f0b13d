// The tests load this before run.js. It leaves out the part of the Pulumi SDK that serializes functions, which no
// test uses. That part loads the TypeScript compiler and much of npm, and is most of a program's start-up time.
for (const name of ["codePaths", "serializeClosure"]) {
    const id = require.resolve(`@pulumi/pulumi/runtime/closure/${name}`);
    require.cache[id] = { id, loaded: true, exports: {} };
}
