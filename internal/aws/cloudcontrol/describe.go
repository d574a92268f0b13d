package cloudcontrol

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// described holds a failure too, so that a request that was refused is not repeated for each resource.
type described struct {
	t   *schema.Type
	err error
}

// Describe returns the schema that AWS has for a type, asking at most once a run.
// Unless fresh is set, a recent answer on disk will do.
func (c *Client) Describe(ctx context.Context, name string, fresh bool) (*schema.Type, error) {
	if c.redirected && c.cloudFormation().Options().BaseEndpoint == nil {
		return nil, ErrNoEndpoint
	}
	answer, _ := c.described.Get(description{name, fresh}, func() (described, error) {
		var d described
		if fresh {
			d.t, d.err = c.describe(ctx, name)
			c.described.Forget(func(key description) bool { return key == description{name, false} })
		} else if d.t = c.recall(name); d.t == nil {
			d.t, d.err = c.Describe(ctx, name, true)
		}
		return d, nil
	})
	return answer.t, answer.err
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
	if earlier := c.unreachable.Load(); earlier != nil {
		return nil, *earlier
	}
	if err := c.admit(ctx); err != nil {
		return nil, err
	}
	// The table can serve instead, so this request is not worth a long wait. Other
	// resources share its answer, so it does not end with the call that made it.
	const attempts, patience = 3, 15 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	out, err := c.cloudFormation().DescribeType(ctx, &cloudformation.DescribeTypeInput{Type: types.RegistryTypeResource, TypeName: &name},
		func(o *cloudformation.Options) { o.RetryMaxAttempts = min(attempts, c.settings.MaxAttempts) })
	if err = explain(err); err != nil {
		if codeOf(err) == "" {
			c.unreachable.Store(&err)
		}
		return nil, err
	}
	text := aws.ToString(out.Schema)
	t, err := schema.Parse([]byte(text))
	if err != nil || len(t.Properties) == 0 {
		return nil, cmp.Or(err, errors.New("the schema that it returned has no properties"))
	}
	// A cache that cannot be written only costs the next run a request.
	if file, err := c.cacheFile(name); err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = atomic.WriteFile(file, strings.NewReader(text))
	}
	return t, nil
}

// ErrNoEndpoint says why Describe sent no request.
var ErrNoEndpoint = errors.New("endpoints.cloudcontrol is set and endpoints.cloudformation is not")
