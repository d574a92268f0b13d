package awsnative_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/schema"
	"tenon/internal/dev/engine"
	. "tenon/internal/dev/testbed"
	"tenon/internal/doc"
	"tenon/internal/provider/awsnative"
	"tenon/internal/provider/wire"
	"tenon/internal/sandbox/cloud"
)

// A stack has a new provider for each run, so that nothing but its state and the account outlasts a run.
type stack struct {
	*account
	state []*engine.State
	runs  int
	// strike chooses what happens to each request of the next run. With nil, nothing does.
	strike func(cloud.Call) blow
	// denied is an operation that the credentials may not use.
	denied string
	// steps are those of the last run.
	steps []*engine.Step
}

// A blow is a fault, and the way in which the run ends at that request, if it does.
type blow struct {
	cloud.Fault
	// end is engine.ErrKilled, or context.Canceled for Ctrl-C.
	end error
}

var (
	killBefore = blow{cloud.Fault{Exception: "NeverArrivedException"}, engine.ErrKilled}
	killAfter  = blow{end: engine.ErrKilled}
	// These two leave the handler at work. It ends when a later run waits for it.
	killDuring   = blow{cloud.Fault{Held: true}, engine.ErrKilled}
	cancelDuring = blow{cloud.Fault{Held: true}, context.Canceled}
)

// at strikes the first request of an operation in the next run.
func (s *stack) at(operation string, b blow) *stack {
	s.strike = func(call cloud.Call) (now blow) {
		if call.Operation == operation {
			now, b = b, blow{}
		}
		return now
	}
	return s
}

// configuration has the ID of the provider's own resource, from which a create's client tokens come.
func (s *stack) configuration() *pulumirpc.ConfigureRequest {
	settings := wire.Document{Object: s.settings(fmt.Sprint("accessKey: run", s.runs))}
	return &pulumirpc.ConfigureRequest{Id: new("provider"), Args: settings.Encode(), AcceptSecrets: true}
}

func (s *stack) run(command func(context.Context, *engine.Deployment) error) error {
	s.runs++
	provider := awsnative.New()
	Must(s.t, provider.Engine.Attach(s.messages.Address))
	_, err := provider.Configure(s.t.Context(), s.configuration())
	Must(s.t, err)
	ctx, end := context.WithCancelCause(s.t.Context())
	defer end(nil)
	strike, denied, killed := s.strike, s.denied, false
	s.Watch(func(call cloud.Call) cloud.Fault {
		var b blow
		switch {
		case killed:
			b = killBefore
		case call.Operation == denied:
			b.Exception = "AccessDeniedException"
		case strike != nil:
			b = strike(call)
		}
		if b.end != nil {
			killed = errors.Is(b.end, engine.ErrKilled)
			end(b.end)
		}
		return b.Fault
	})
	s.strike, s.steps = nil, nil
	d := &engine.Deployment{Provider: engine.Direct(provider), Resources: s.state, Finished: func(step *engine.Step) { s.steps = append(s.steps, step) }}
	err = command(ctx, d)
	s.state = d.Resources
	s.FinishWhenPolled()
	return err
}

func (s *stack) tryUp(goals ...engine.Goal) error {
	return s.run(func(ctx context.Context, d *engine.Deployment) error { return d.Up(ctx, goals...) })
}

func (s *stack) tryRefresh() error {
	return s.run(func(ctx context.Context, d *engine.Deployment) error { return d.Refresh(ctx) })
}

func (s *stack) up(goals ...engine.Goal) {
	s.t.Helper()
	Must(s.t, s.tryUp(goals...))
}

// goal declares the resource of a type. Its program is as for resource.up.
func (s *stack) goal(typeName, program string) engine.Goal {
	r := s.resource(typeName)
	return engine.Goal{URN: r.URN, Inputs: wire.Document{Object: r.program(program)}.Encode()}
}

// only returns the stack's one resource, for the checks that a resource has.
func (s *stack) only() resource {
	s.t.Helper()
	Equal(s.t, "resources in the state", len(s.state), 1)
	r := s.resource(typeOf(s.state[0].URN))
	r.ID, r.Outputs = s.state[0].ID, s.state[0].Outputs
	return r
}

func typeOf(urn string) string { return schema.TypeName(strings.Split(urn, "::")[2]) }

// inClear returns the outputs of the stack that are not secret, as text.
func (s *stack) inClear() string {
	var visible []any
	for _, state := range s.state {
		outputs, _ := wire.Decode(state.Outputs) // the provider has encoded them
		for _, path := range outputs.Secrets {
			delete(doc.Map(path[:len(path)-1].Get(outputs.Object)), path[len(path)-1].Key)
		}
		visible = append(visible, outputs.Object)
	}
	return fmt.Sprint(visible)
}
