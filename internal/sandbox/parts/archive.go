package parts

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// EachIn visits the regular files in a .tar.gz or a .zip. A file with any other name is visited itself.
func EachIn(file *os.File, visit func(name string, content io.Reader) error) error {
	switch {
	case strings.HasSuffix(file.Name(), ".tar.gz"):
		return eachInTar(file, visit)
	case strings.HasSuffix(file.Name(), ".zip"):
		return eachInZip(file.Name(), visit)
	}
	return visit(filepath.Base(file.Name()), file)
}

func eachInTar(file io.Reader, visit func(name string, content io.Reader) error) error {
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(plain); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && entry.Typeflag == tar.TypeReg {
			err = visit(entry.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func eachInZip(file string, visit func(name string, content io.Reader) error) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if !entry.Mode().IsRegular() {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(entry.Name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}
