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

	"tenon/internal/kube/field"
	"tenon/internal/userdir"
)

type openAPIIndex struct {
	Paths map[string]struct {
		ServerRelativeURL string `json:"serverRelativeURL"`
	} `json:"paths"`
}

type shapeKey struct{ document, kind string }

// Shape returns the kind's schema. It is the zero Shape if the server publishes
// none, as for a CRD made a moment ago.
func (r Resource) Shape(ctx context.Context) (field.Shape, error) {
	c := r.cluster
	index, err := c.index.Get(struct{}{}, func() (openAPIIndex, error) {
		var index openAPIIndex
		err := c.getJSON(ctx, &index, "openapi", "v3")
		return index, err
	})
	if err != nil {
		return field.Shape{}, fmt.Errorf("reading the cluster's schemas: %w", err)
	}
	name := path.Join(apiPath(r.GVK.GroupVersion())...)
	published, err := url.Parse(index.Paths[name].ServerRelativeURL)
	if err != nil || published.Path == "" {
		c.Forget(r.GVK.Group)
		return field.Shape{}, err
	}
	hash := published.Query().Get("hash")
	return c.shapes.Get(shapeKey{name + hash, r.GVK.Kind}, func() (field.Shape, error) {
		models, err := c.models.Get(name+hash, func() (field.Models, error) { return c.loadModels(ctx, name, hash) })
		if err != nil {
			return field.Shape{}, fmt.Errorf("reading the schema of %s: %w", r.GVK.GroupVersion(), err)
		}
		shape, _, err := models.Shape(r.GVK)
		return shape, err
	})
}

// loadModels goes through a disk cache named by the server's hash. A file that
// is damaged or cannot be written only costs the download.
func (c *Cluster) loadModels(ctx context.Context, name, hash string) (field.Models, error) {
	var models field.Models
	file, err := userdir.Cache("schemas", fmt.Sprintf("%x", sha256.Sum256([]byte(name+hash))))
	cacheable := err == nil && hash != ""
	if cacheable && json.Unmarshal(readSealed(file), &models) == nil {
		return models, nil
	}

	data, err := c.rest.Get().AbsPath("openapi", "v3", name).Param("hash", hash).SetHeader("Accept", "application/json").DoRaw(ctx)
	if err != nil {
		return models, c.Classify(err)
	}
	models = field.Models{}
	if err := json.Unmarshal(data, &models); err != nil {
		return models, err
	}
	if data, err = json.Marshal(models); cacheable && err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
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
