package parts

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// DownloadsSetting is the environment variable that turns downloads from a part's makers off, or names a mirror.
const DownloadsSetting = "TENON_DOWNLOADS"

// A download that is silent for this long is given up, since building is better than waiting on a firewall.
var silenceLimit = 10 * time.Second

// A published file is a program or an archive of programs, with the file that has its SHA-256 checksum. Both are
// named by host and path.
type published struct{ file, checksums string }

// downloadBase returns what goes before a published file's name to make its URL, or "" if downloads are off.
func (p Part) downloadBase() (string, error) {
	if !p.quick {
		return "", nil
	}
	switch value := os.Getenv(DownloadsSetting); value {
	case "":
		return "https://", nil
	case "off":
		return "", nil
	default:
		if u, err := url.Parse(value); err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
			return "", fmt.Errorf("%s must be \"off\" or the http or https URL of a mirror: correct it or unset it", DownloadsSetting)
		}
		return strings.TrimSuffix(value, "/") + "/", nil
	}
}

// download puts the makers' own binaries in bin, and reports whether that worked.
func (p Part) download(ctx context.Context, base, work, bin string, progress io.Writer) bool {
	if base == "" || p.published == nil {
		return false
	}
	files := p.published(runtime.GOOS, runtime.GOARCH)
	if len(files) == 0 {
		return false
	}
	fmt.Fprintf(progress, "Downloading %s\n", p.Name)
	var err error
	for _, f := range files {
		if err == nil {
			err = f.install(ctx, base, work, func(name string, content io.Reader) error { return p.keep(bin, name, content) })
		}
	}
	if name := p.missingFrom(bin); err == nil && name != "" {
		err = fmt.Errorf("the download has no %s", name)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(progress, "Could not download %s, so it is got another way: %v\n", p.Name, err)
	}
	return err == nil
}

// keep writes a downloaded file into bin if it is one of the part's programs. Folders in its name are ignored.
func (p Part) keep(bin, name string, content io.Reader) error {
	name = path.Base(name)
	if !slices.ContainsFunc(p.programs, func(prog program) bool { return Executable(prog.name) == name }) {
		return nil
	}
	file, err := os.OpenFile(filepath.Join(bin, name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// install downloads the file into the folder work. If its checksum is right, it hands what it holds to keep.
func (f published) install(ctx context.Context, base, work string, keep func(name string, content io.Reader) error) error {
	name := path.Base(f.file)
	var checksums bytes.Buffer
	if err := httpGet(ctx, base+f.checksums, &checksums); err != nil {
		return fmt.Errorf("%s: %w", f.checksums, err)
	}
	want := checksumOf(name, checksums.String())
	if want == "" {
		return fmt.Errorf("%s has no checksum of %s", f.checksums, name)
	}
	file, err := os.Create(filepath.Join(work, name))
	if err != nil {
		return err
	}
	defer file.Close()
	digest := sha256.New()
	if err := httpGet(ctx, base+f.file, io.MultiWriter(file, digest)); err != nil {
		return fmt.Errorf("%s: %w", f.file, err)
	}
	if got := hex.EncodeToString(digest.Sum(nil)); got != want {
		return fmt.Errorf("the checksum of %s is %s, but %s says %s", name, got, f.checksums, want)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return EachIn(file, keep)
}

// checksumOf finds a file's checksum in the output of sha256sum, or in a text that is one checksum alone.
func checksumOf(name, checksums string) string {
	for line := range strings.Lines(checksums) {
		words := strings.Fields(line)
		alone := len(words) == 1 && words[0] == strings.TrimSpace(checksums)
		named := len(words) == 2 && path.Base(strings.TrimPrefix(words[1], "*")) == name
		if (alone || named) && len(words[0]) == hex.EncodedLen(sha256.Size) {
			return strings.ToLower(words[0])
		}
	}
	return ""
}

// CheckRedirect is an http.Client's policy for fetching checksums, and the files that they vouch for.
func CheckRedirect(next *http.Request, earlier []*http.Request) error {
	if earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirects to plain http, where the checksums could be forged")
	}
	if len(earlier) >= 10 {
		return errors.New("the server redirects too often")
	}
	return nil
}

// httpGet copies a response's body. Its errors leave the URL out, since a mirror's may hold a credential.
func httpGet(ctx context.Context, address string, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(silenceLimit, func() { cancel(fmt.Errorf("no answer for %s", silenceLimit)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.Unwrap(err)
	}
	response, err := (&http.Client{CheckRedirect: CheckRedirect}).Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.MultiWriter(to, postpone{silence}), response.Body)
	return err
}

// postpone restarts a timer at each write.
type postpone struct{ timer *time.Timer }

func (p postpone) Write(data []byte) (int, error) {
	p.timer.Reset(silenceLimit)
	return len(data), nil
}
