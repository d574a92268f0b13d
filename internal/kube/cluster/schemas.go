package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/natefinch/atomic"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"tenon/internal/kube/field"
	"tenon/internal/kube/kinds"
	"tenon/internal/kube/shipped"
	"tenon/internal/memo"
	"tenon/internal/userdir"
)

type openAPIIndex struct {
	Paths map[string]struct {
		ServerRelativeURL string `json:"serverRelativeURL"`
	} `json:"paths"`
	// fromV2 is set only for a server that has no index. It is here so that Forget drops it too.
	fromV2 *memo.Memo[schema.GroupVersionKind, field.Shape]
}

type shapeKey struct{ document, kind string }

// Shape returns the kind's schema. It is the zero Shape if the server publishes
// none, as for a CRD made a moment ago.
func (r Resource) Shape(ctx context.Context) (field.Shape, error) {
	c := r.cluster
	index, err := shared(ctx, c, &c.index, struct{}{}, c.loadIndex)
	if err != nil {
		return field.Shape{}, fmt.Errorf("reading the cluster's schemas: %w", err)
	}
	if index.fromV2 != nil {
		return shared(ctx, c, index.fromV2, r.GVK, r.shapeFromV2)
	}
	name := path.Join(apiPath(r.GVK.GroupVersion())...)
	published, err := url.Parse(index.Paths[name].ServerRelativeURL)
	if err != nil || published.Path == "" {
		c.Forget(r.GVK.Group)
		return field.Shape{}, err
	}
	hash := published.Query().Get("hash")
	models, err := shared(ctx, c, &c.models, name+hash, func(ctx context.Context) (field.Models, error) { return c.loadModels(ctx, name, hash) })
	if err != nil {
		c.Forget(r.GVK.Group)
		return field.Shape{}, fmt.Errorf("reading the schema of %s: %w", r.GVK.GroupVersion(), err)
	}
	return c.shapes.Get(shapeKey{name + hash, r.GVK.Kind}, func() (field.Shape, error) {
		shape, _, err := models.Shape(r.GVK)
		return shape, err
	})
}

// PrefetchShape begins to read a built-in kind's schema, so that this need not wait for discovery.
// Shape shares that read, and reports its failure.
func (c *Cluster) PrefetchShape(gvk schema.GroupVersionKind) {
	if kinds.BuiltIn(gvk.Group) {
		go func() { _, _ = Resource{GVK: gvk, cluster: c}.Shape(Once(c.lifetime)) }()
	}
}

func (c *Cluster) loadIndex(ctx context.Context) (openAPIIndex, error) {
	var index openAPIIndex
	err := c.readDocument(ctx, c.rest.Get().AbsPath("openapi", "v3"), &index, func() bool { return index.Paths != nil })
	if FaultOf(err) != NotFound {
		return index, err
	}
	// The 404 may be a gateway's, and passing. It is believed only if the server has the older document.
	_, err = shared(ctx, c, &c.models, "v2", c.loadV2)
	return openAPIIndex{fromV2: &memo.Memo[schema.GroupVersionKind, field.Shape]{}}, err
}

// loadModels downloads a document, unless Tenon ships one with the server's hash or has one in its disk cache.
// A file that is damaged or cannot be written only costs the download.
func (c *Cluster) loadModels(ctx context.Context, name, hash string) (field.Models, error) {
	key := shipped.Key(name, hash)
	models, isShipped := shipped.Find(key)
	if isShipped {
		return models, nil
	}
	file, err := userdir.Cache("schemas", key)
	cacheable := err == nil && hash != ""
	if cacheable && json.Unmarshal(readSealed(file), &models) == nil {
		return models, nil
	}

	var document struct {
		field.Models
		OpenAPI string `json:"openapi"`
	}
	request := c.rest.Get().AbsPath("openapi", "v3", name).Param("hash", hash).SetHeader("Accept", "application/json")
	if err := c.readDocument(ctx, request, &document, func() bool { return document.OpenAPI != "" }); FaultOf(err) == NotFound {
		return models, c.foreign(request.URL().Path, "HTTP 404")
	} else if err != nil {
		return models, err
	}
	models = document.Models
	if data, err := json.Marshal(models); cacheable && err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = atomic.WriteFile(file, bytes.NewReader(sealed(data)))
	}
	return models, nil
}

// sealed puts a line with the data's digest before it: damage can leave JSON valid.
func sealed(data []byte) []byte { return fmt.Appendf(nil, "%x\n%s", sha256.Sum256(data), data) }

// readSealed returns nil unless the file is as it was written.
func readSealed(file string) []byte {
	content, _ := os.ReadFile(file)
	if _, data, _ := bytes.Cut(content, []byte("\n")); bytes.Equal(content, sealed(data)) {
		return data
	}
	return nil
}
