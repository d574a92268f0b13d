// Package chartinput reads the inputs that a Release and a Chart have in common.
package chartinput

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"tenon/internal/doc"
	"tenon/internal/helm/fetch"
	"tenon/internal/helm/render"
	"tenon/internal/kube/manifest"
	"tenon/internal/provider/wire"
)

// Repository is the input repositoryOpts. Its files are paths, but for helm.sh/v4:Chart assets.
type Repository struct {
	Repo     string `json:"repo"`
	Username string `json:"username"`
	Password string `json:"password"`
	CAFile   string `json:"caFile"`
	CertFile string `json:"certFile"`
	KeyFile  string `json:"keyFile"`
}

// WithFiles completes a source from options whose files, like the keyring, are paths.
func (r Repository) WithFiles(source fetch.Source, keyring string) (_ fetch.Source, err error) {
	source.Repo = r.Repo
	source.Access, err = fetch.Access{Username: r.Username, Password: r.Password}.WithFiles(r.CAFile, r.CertFile, r.KeyFile)
	if err == nil && source.Verify && keyring != "" {
		source.Keyring, err = os.ReadFile(os.ExpandEnv(keyring))
	}
	return source, err
}

// Inputs are those that helm.sh/v4:Chart and a Release share.
type Inputs struct {
	Name             string     `json:"name"`
	Namespace        string     `json:"namespace"`
	Chart            string     `json:"chart"`
	Version          string     `json:"version"`
	Devel            bool       `json:"devel"`
	Verify           bool       `json:"verify"`
	Keyring          string     `json:"keyring"`
	DependencyUpdate bool       `json:"dependencyUpdate"`
	Repository       Repository `json:"repositoryOpts,omitzero"`
}

// Source says where the chart is, but not how to log in there.
func (in Inputs) Source() fetch.Source {
	return fetch.Source{Chart: in.Chart, Version: in.Version, Devel: in.Devel, Verify: in.Verify, UpdateDependencies: in.DependencyUpdate}
}

// MergedValues lays the values over valueYamlFiles. The result stands under the key values.
func MergedValues(inputs wire.Document) (wire.Document, error) {
	at, filesAt := doc.Keys("values"), doc.Keys("valueYamlFiles")
	given, files := at.Get(inputs.Object), filesAt.Get(inputs.Object)
	merged := wire.Document{Secrets: slices.DeleteFunc(slices.Clone(inputs.Secrets), func(p doc.Path) bool { return !p.HasPrefix(at) })}
	switch {
	case doc.IsUnknown(given) || doc.HasUnknown(files):
		merged.Object = doc.Object{"values": doc.Unknown{}}
		return merged, nil
	case given != nil && doc.Map(given) == nil:
		return merged, errors.New("values must be a map")
	}
	var values doc.Object
	for i, content := range doc.List(files) {
		fileAt := filesAt.Index(i)
		name, isAsset := inputs.Assets[fileAt.String()]
		if !isAsset {
			return merged, errors.New(fileAt.String() + " must be an asset, such as a FileAsset")
		}
		documents, err := manifest.Decode(cmp.Or(name, fileAt.String()), []byte(doc.String(content)))
		if err != nil && inputs.HasSecret(fileAt) && !manifest.IsPastLimit(err) {
			place, _, _ := strings.Cut(err.Error(), ": ")
			return merged, errors.New(place + ": it is not a valid YAML map; the parser's message is left out, since the file is secret")
		} else if err != nil {
			return merged, err
		}
		if values = render.MergeValues(values, documents); inputs.HasSecret(fileAt) {
			for _, path := range doc.Where(render.MergeValues(nil, documents), func(any) bool { return true }) {
				merged.Secrets = append(merged.Secrets, slices.Concat(at, path))
			}
		}
	}
	merged.Object = doc.Object{"values": doc.Overlay(values, doc.Map(given))}
	return merged, nil
}
