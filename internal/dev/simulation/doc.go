// Package simulation plays seeded histories against the Kubernetes provider and a real API server. A history is the
// life of one stack: program edits and reverts, other managers' writes, kills and faults. The model of the engine
// drives the provider through the plugin protocol alone. Each preview and each run gets a new provider, which finds
// no pulumi on its PATH and nothing in its home, its cache or its temporary folder.
//
// # Running it
//
//	go test                                                              # the regular histories, as in CI
//	TENON_SIM_HISTORIES=2000 go test -timeout 0                          # a sweep
//	TENON_SIM_HISTORIES=400 TENON_SIM_RELEASES=true go test -timeout 0   # a sweep of Releases
//	TENON_SIM_HISTORIES=200 TENON_SIM_PREVIEWS=true go test -timeout 0   # a sweep that also checks `tenon preview`
//	TENON_SIM_REPLAY=18/write-2/kill-after go test -v                    # one history, step by step
//
// A failure prints the broken property, the history's steps and the command that repeats it. A history takes about
// 0.4 CPU seconds, control plane included.
//
// TENON_SIM_FIRST_SEED says where a sweep starts. TENON_SIM_PROVIDER gives the absolute path of a provider binary,
// which a kill then really kills. By default the provider runs in the test's process, and a kill cuts it off from
// the cluster.
//
// # Histories and faults
//
// A stack has two to four resources: a Deployment, a ConfigMap, a Secret, a custom resource, a claim, a StatefulSet
// or a Namespace. Each has a fixed or an automatic name, may be retained on delete, or is a Patch of a vendor's
// object. Edits set and drop fields, add, remove and rename resources, revert the program, and ask for a replacement
// that a policy refuses. Meanwhile kubectl, another tool, the vendor and an autoscaler write to the same objects.
//
// A seed fixes the history up to one command. A sweep plays it once with no fault, and then injects a fault at each
// request of that command in turn. So 18/write-2/kill-after is seed 18 with a kill after the second write. What
// follows the command differs for each of these, and may hold a second fault. The faults are:
//
//   - kill-before and kill-after kill the run, before or after the server has carried the request out.
//   - kill-unstored kills it once the provider has answered the step, before the engine stores that answer.
//   - ctrl-c lets the server carry the request out, and then interrupts the run.
//   - 503 answers in the server's place, once.
//   - 504 and dropped let the server carry it out, and then answer 504 or close the connection.
//   - 404 answers this and all later requests of the command as a gateway would.
//   - 504-then-404 does both, so the provider cannot learn what became of its write.
//
// # What is checked
//
// The oracle keeps its own ledger of who wrote which value, and shares no code with the provider's plan. It judges
// each step, and then the result of a last `up --refresh`. That may stop only at a real conflict, at an object that
// is not the stack's, or at somebody's claim in a Namespace that is to go. The simulation then does what the error
// says, and runs it again.
//
//  1. The program's values hold. Each declared field has its value or is reported as yielded, and no dropped field
//     is left. A conflict names a field that another manager really holds.
//  2. What belongs to others is unharmed. A step changes another manager's value only where docs/ownership.md allows
//     it, and never writes to or deletes somebody else's object, or a retained one.
//  3. The state and the cluster agree. Each object is in the state once, and leaves it only if it is gone. An
//     interrupted create is resumed; if the engine no longer asks for it, doctor names what it left.
//  4. The preview named each change, in its diff or in a warning. A preview and a refresh write nothing.
//  5. A Patch restores what it overwrote, and leaves no annotation and no manager. A secret value may be lost with a
//     write's answer or in a rename with no alias, if a warning names the field.
//  6. No secret is shown in an annotation, a log line, an error, a diff, doctor's report or the state's plain text,
//     whether as text, in base64 or as a digest.
//  7. No claim is lost. One goes only when the program gives up the claim or its StatefulSet, and somebody else's
//     never goes with a Namespace.
//  8. A run does just what `tenon preview` has shown before it: the same deletes, creates and fields, and a failure
//     only after a refusal or a warning. This is checked in some histories of its own, and in a sweep that asks for it.
//
// A history such as release-4/write-3/504 has one Release of up to three objects. Its seed chooses helmDrift, and
// may move the objects to plain resources and back. The same properties hold by a Release's rules: an upgrade may
// overwrite a declared field, and only drift that the refresh has named may remain.
//
// Each of these bugs was put into the provider, or was found there, and these regular histories caught it:
//
//	No create is resumed                         52/write-1/kill-after
//	A Patch restores nothing                     41/write-2/dropped, 47/write-1/kill-after
//	Outputs lose their secret marks              42/write-3/kill-after, 44/write-2/kill-unstored
//	A StatefulSet's replacement takes its claims 11, 98/write-1/ctrl-c, 21/write-1/404
//	A failed update shows a dropped secret       51/read-2/kill-before
//	A reverted move keeps its values             release-23/read-25/404
//	A Namespace's delete takes somebody's claim  15
//
// # What is not checked
//
//   - The engine is a model. Histories have no dependencies, unknown values, imports or ignoreChanges, and one
//     provider, one stack and one cluster. Other managers write between commands, never during one.
//   - Nothing rolls out: Deployments are paused, no claim is bound, and the resources have skipAwait. Watches, schema
//     downloads and lists of other kinds meet only the faults that last.
//   - There are no Lists, components, version changes, client-side mode or state from other providers.
//   - A Release has no hooks, CRDs, atomic or renames. If its create is interrupted and it then leaves the program,
//     the history may end with leftovers, and doctor is not asked.
//   - No history puts a secret into a message, so the providers' own tests cover the masking of messages.
//   - Requests are counted, so a provider that makes other requests meets a fault at another point. A Release reads
//     its objects in parallel, so a replay may hit a neighbouring read.
package simulation
