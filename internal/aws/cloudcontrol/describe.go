package cloudcontrol

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/natefinch/atomic"

	"tenon/internal/aws/schema"
	"tenon/internal/userdir"
)

// keepSchemas is how long a schema on disk is used. AWS changes them without notice.
const keepSchemas = 24 * time.Hour

func (c *Client) cloudFormation() *cloudformation.Client {
	return cloudformation.NewFromConfig(c.config, func(o *cloudformation.Options) { c.override("cloudformation", &o.BaseEndpoint) })
}

type description struct {
	name  string
	fresh bool
}

// Describe returns the schema that AWS has for a type, asking at most once a run.
// Unless fresh is set, a recent answer on disk will do.
func (c *Client) Describe(ctx context.Context, name string, fresh bool) (*schema.Type, error) {
	if _, asked := c.described.Load(description{name, true}); asked {
		fresh = true
	}
	load, _ := c.described.LoadOrStore(description{name, fresh}, sync.OnceValues(func() (*schema.Type, error) {
		if fresh {
			return c.describe(ctx, name)
		}
		if t := c.recall(name); t != nil {
			return t, nil
		}
		return c.Describe(ctx, name, true)
	}))
	return load.(func() (*schema.Type, error))()
}

func (c *Client) cacheFile(name string) (string, error) {
	source := fmt.Sprint(aws.ToString(c.cloudFormation().Options().BaseEndpoint), " ", c.settings.Region, " ", name)
	return userdir.Cache("aws-schemas", fmt.Sprintf("%x.json", sha256.Sum256([]byte(source))))
}

// recall returns nil if the disk has no schema that is recent and whole.
func (c *Client) recall(name string) *schema.Type {
	file, _ := c.cacheFile(name)
	if info, err := os.Stat(file); err != nil || time.Since(info.ModTime()) > keepSchemas {
		return nil
	}
	data, _ := os.ReadFile(file)
	if t, err := schema.Parse(data); err == nil && t.Name == name {
		return t
	}
	return nil
}

func (c *Client) describe(ctx context.Context, name string) (*schema.Type, error) {
	if err := c.admit(ctx); err != nil {
		return nil, err
	}
	out, err := c.cloudFormation().DescribeType(ctx, &cloudformation.DescribeTypeInput{Type: types.RegistryTypeResource, TypeName: &name})
	if err != nil {
		return nil, explain(err)
	}
	text := aws.ToString(out.Schema)
	// A cache that cannot be written only costs the next run a request.
	if file, err := c.cacheFile(name); err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = atomic.WriteFile(file, strings.NewReader(text))
	}
	return schema.Parse([]byte(text))
}

// IsDenied reports whether the credentials are good, but lack the permission.
func IsDenied(err error) bool { return codeOf(err) == "AccessDenied" }
