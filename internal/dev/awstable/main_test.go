package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAnArchiveIsReadInEitherForm(t *testing.T) {
	const text = `{"typeName": "AWS::Shop::Thing", "primaryIdentifier": ["/properties/Id"], "handlers": {"read": {}}}`
	var zipped, tarred bytes.Buffer
	zipWriter := zip.NewWriter(&zipped)
	entry, err := zipWriter.Create("aws-shop-thing.json")
	Must(t, err)
	_, err = io.WriteString(entry, text)
	Must(t, errors.Join(err, zipWriter.Close()))
	packer := gzip.NewWriter(&tarred)
	tarWriter := tar.NewWriter(packer)
	Must(t, tarWriter.WriteHeader(&tar.Header{Name: "./aws-shop-thing.json", Size: int64(len(text))}))
	_, err = io.WriteString(tarWriter, text)
	Must(t, errors.Join(err, tarWriter.Close(), packer.Close()))

	for name, data := range map[string][]byte{"CloudformationSchema.zip": zipped.Bytes(), "all.tar.gz": tarred.Bytes(), "cut.zip": zipped.Bytes()[:40]} {
		file := filepath.Join(t.TempDir(), name)
		Must(t, os.WriteFile(file, data, 0o600))
		found, err := readArchive(file)
		if name == "cut.zip" {
			Mentions(t, err, "not a valid zip file")
			continue
		}
		Must(t, err)
		Equal(t, name, found["AWS::Shop::Thing"], Parse(t, text))
	}
}

func TestStatedDefaults(t *testing.T) {
	for description, want := range map[string]string{
		"The default value is `bridge` .":                "bridge",
		"In seconds. Default: 30":                        "30",
		"Either `tcp` (default) or `udp`.":               "tcp",
		"If you don't specify one, ipv4 is used.":        "ipv4",
		"By default, this is chosen by the service.":     "",
		"The default depends on it: ipv4 or else ipv6. ": "",
	} {
		Equal(t, description, statedDefault(description, []any{"ipv4", "ipv6"}), want)
	}
}
