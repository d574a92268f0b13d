package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"tenon/internal/debuglog"
)

// ReadAll reads to the end, or fails once it has read more than limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, LimitError(fmt.Sprintf("it is larger than the limit of %d MiB", limit>>20))
	}
	return data, err
}

// ReadFile is ReadAll for a file.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Download is ReadAll for the answer to a request.
func Download(client *http.Client, req *http.Request, limit int64) ([]byte, error) {
	began := time.Now()
	response, err := client.Do(req)
	debuglog.Request(req, req.URL.Host+"/.../"+path.Base(req.URL.Path), response, began) // the rest may hold a token
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Display(req.URL), err.(*url.Error).Err) //nolint:errorlint // Do always returns this type, whose own text shows the query
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: the server answered %s", Display(req.URL), response.Status)
	}
	data, err := ReadAll(response.Body, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Display(req.URL), err)
	}
	return data, nil
}

// Display returns a URL for a message, without its user and its query, which can hold credentials.
func Display(u *url.URL) string { return u.Scheme + "://" + u.Host + u.Path }

func isURL(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

// Load decodes a file or what an HTTP URL serves.
func Load(ctx context.Context, location string) ([]Document, error) {
	if !isURL(location) {
		data, err := ReadFile(location, MaxSize)
		if err != nil {
			return nil, err
		}
		return Decode(location, data)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, err
	}
	data, err := Download(http.DefaultClient, req, MaxSize)
	if err != nil {
		return nil, err
	}
	return Decode(Display(req.URL), data)
}

// ErrNoMatch says that a pattern matches no file.
var ErrNoMatch = errors.New("no file matches")

// LoadAll is Load for a location that may also be a pattern. It takes the files that match in the order of their names.
func LoadAll(ctx context.Context, pattern string) ([]Document, error) {
	if isURL(pattern) || !strings.ContainsAny(pattern, "*?[") {
		return Load(ctx, pattern)
	}
	files, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	} else if len(files) == 0 {
		return nil, fmt.Errorf("%w %s", ErrNoMatch, pattern)
	}
	var all []Document
	for _, file := range files {
		documents, err := Load(ctx, file)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}
