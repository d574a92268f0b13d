package wire

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"google.golang.org/protobuf/types/known/structpb"

	"tenon/internal/doc"
)

const maxAsset = 64 << 20

func (d *Document) decodeAsset(fields map[string]*structpb.Value, at doc.Path) (any, error) {
	a := asset.Asset{Text: fields["text"].GetStringValue(), Path: fields["path"].GetStringValue(), URI: fields["uri"].GetStringValue()}
	d.Assets[at.String()], _, _ = strings.Cut(cmp.Or(a.Path, a.URI), "?")
	if a.Path == "" && a.URI == "" {
		return d.decode(structpb.NewStringValue(a.Text), at)
	}
	blob, err := a.Read()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at, err)
	}
	defer blob.Close()
	if blob.Size() > maxAsset {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", at, maxAsset>>20)
	}
	content, err := io.ReadAll(blob)
	return string(content), err
}
