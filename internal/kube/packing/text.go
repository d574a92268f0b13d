package packing

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// maxUnpacked bounds what a damaged string can inflate to. A CRD must fit a request of 3 MiB.
const maxUnpacked = 64 << 20

// gzipStart is how every text of Deflate begins.
const gzipStart = "H4sI"

// Deflate turns a value into a short text, which is one node of the state.
func Deflate(v any) string {
	var packed bytes.Buffer
	data, _ := json.Marshal(v) // documents always encode, and a buffer takes every write
	compressor := gzip.NewWriter(&packed)
	_, _ = compressor.Write(data)
	compressor.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// Their options are valid, so neither can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2<<20))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked))
		return d
	})
)

// compress is Deflate for schemas. Those repeat long descriptions at distances that only Zstandard spans.
func compress(v any) string {
	data, _ := json.Marshal(v) // documents always encode
	return base64.StdEncoding.EncodeToString(encoder().EncodeAll(data, nil))
}

// Inflate is the reverse of Deflate, and of compress. Its error does not quote the text, which may hold a secret.
func Inflate(text string, target any) error {
	data, err := base64.StdEncoding.DecodeString(text)
	if err == nil && strings.HasPrefix(text, gzipStart) {
		data, err = gunzip(data)
	} else if err == nil {
		data, err = decoder().DecodeAll(data, nil)
	}
	if err != nil || utiljson.Unmarshal(data, target) != nil {
		return errors.New("the text is damaged")
	}
	return nil
}

func gunzip(data []byte) ([]byte, error) {
	decompressor, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(decompressor, maxUnpacked))
}
