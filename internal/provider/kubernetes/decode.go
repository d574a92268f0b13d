package kubernetes

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/kube/state"
	"tenon/internal/provider/kubernetes/helper"
	"tenon/internal/provider/kubernetes/list"
	single "tenon/internal/provider/kubernetes/object"
	"tenon/internal/provider/kubernetes/release"
	"tenon/internal/provider/kubernetes/rendered"
	"tenon/internal/provider/kubernetes/resource"
	"tenon/internal/provider/wire"
)

const releaseType = "kubernetes:helm.sh/v3:Release"

// decode reads a call about one resource, and returns it with the resource that answers it.
func (p *Provider) decode(name string, news, oldInputs, outputs *structpb.Struct) (*resource.Request, resource.Resource, error) {
	parsed, err := urn.Parse(name)
	if err != nil {
		return nil, nil, err
	}
	req := &resource.Request{URN: parsed}
	if req.Token, err = state.ParseToken(string(parsed.Type())); err != nil {
		return nil, nil, err
	}
	decodeNews := wire.Decode
	if req.Token.String() == releaseType {
		decodeNews = wire.DecodeWithAssets
	}
	var errs [3]error
	req.News, errs[0] = decodeNews(news)
	req.OldInputs, errs[1] = wire.Decode(oldInputs)
	req.Outputs, errs[2] = wire.Decode(outputs)
	req.OpenLog(&p.Engine)
	return req, p.resourceFor(req), errors.Join(errs[:]...)
}

func (p *Provider) resourceFor(req *resource.Request) resource.Resource {
	switch {
	case req.Token.String() == releaseType:
		return release.New(p.run, req)
	case req.Token.String() == helper.HooksType:
		return helper.NewHooks(p.run, req)
	case req.Token.String() == helper.GeneratedType:
		return helper.NewGenerated(p.run, req)
	case req.Token.IsList(req.Outputs.Object, req.OldInputs.Object, req.News.Object):
		return list.New(p.run, req, p.resourceFor)
	case p.run.Settings.RenderTo != "":
		return rendered.New(p.run, req)
	}
	return single.New(p.run, req)
}

// finish clears the status line, and turns an error with outputs into a partial failure.
func finish(req *resource.Request, r resource.Resource, out resource.Outcome, err error) error {
	req.Log.Status("")
	if err = req.Fail(r, err); err == nil || out.Outputs.Object == nil || req.Preview {
		return err
	}
	if out.Inputs.Object != nil {
		return wire.PartialFailure(err, out.ID, out.Outputs, &out.Inputs)
	}
	return wire.PartialFailure(err, out.ID, out.Outputs, nil)
}
