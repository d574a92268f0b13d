package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"tenon/internal/sandbox/parts"
)

// FindRelease reads the checksums at the URL or in the folder that --from names. The note, if any, says what
// teammates will need in order to fetch from there. No error quotes from as it was given, since it may hold a
// credential.
func FindRelease(ctx context.Context, from, projectFile string) (release Release, note string, err error) {
	var s source
	if strings.Contains(from, "://") {
		s, err = readURL(ctx, from)
	} else {
		s, err = readFolder(from, filepath.Dir(projectFile))
	}
	if err != nil {
		return Release{}, "", err
	}
	if release, err = parseChecksums(string(s.checksums)); err != nil {
		return Release{}, "", fmt.Errorf("%s/%s: %w", s.from, checksumsName, err)
	}
	release.From = s.from
	return release, s.note, nil
}

// A source is a place that holds a release.
type source struct {
	from, note string
	checksums  []byte
}

// parseURL returns the URL of a release's folder, and apart from it the login that was in it.
func parseURL(from string) (*url.URL, *url.Userinfo, error) {
	u, err := url.Parse(from)
	// A password with a slash in it ends up in the path.
	if err != nil || strings.Contains(u.EscapedPath(), "@") {
		return nil, nil, errors.New("--from is not a valid URL: percent-encode any special character in its login, and any @ in its path")
	}
	switch {
	case u.Scheme != "https" && u.Scheme != "http" || u.Host == "":
		return nil, nil, errors.New("--from takes an https or http URL, or the path of a folder")
	case strings.ContainsAny(from, "?#"):
		return nil, nil, errors.New("--from has a query or a fragment, which may be a credential and would be committed: " +
			"name the folder that holds the archives, with no ? or #")
	}
	login := u.User
	u.User = nil
	return u, login, nil
}

func readURL(ctx context.Context, from string) (source, error) {
	u, login, err := parseURL(from)
	if err != nil {
		return source{}, err
	}
	s := source{from: strings.TrimRight(u.String(), "/")}
	if login != nil {
		s.note = "The login was left out of the lock. Each machine needs it in ~/.netrc, or the whole URL in TENON_FROM."
	}
	if s.checksums, err = download(ctx, s.from+"/"+checksumsName, login); err != nil {
		return source{}, fmt.Errorf("fetching %s/%s: %w", s.from, checksumsName, err)
	}
	return s, nil
}

func download(ctx context.Context, address string, login *url.Userinfo) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if login != nil {
		password, _ := login.Password()
		request.SetBasicAuth(login.Username(), password)
	}
	client := http.Client{Timeout: time.Minute, CheckRedirect: parts.CheckRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the outer error quotes the URL, which after a redirect may be a signed one
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusUnauthorized && login == nil:
		return nil, errors.New("the server wants a login: put it in the URL, as https://USER:PASSWORD@HOST/PATH; it will not be committed")
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %s: --from names the folder that holds this file and the archives", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, 1<<20))
}

func readFolder(from, project string) (source, error) {
	if info, err := os.Stat(from); err != nil || !info.IsDir() {
		return source{}, errors.New("--from is neither a folder nor a URL that starts with https:// or http://")
	}
	dir, err := filepath.Abs(from)
	if err != nil {
		return source{}, err
	}
	if strings.ContainsFunc(dir, unicode.IsControl) || strings.TrimSpace(dir) != dir {
		return source{}, fmt.Errorf("the lock cannot hold the path %q: rename the folder", dir)
	}
	s := source{from: filepath.ToSlash(dir), note: "Each machine needs the archives in that folder, or their place in TENON_FROM."}
	// A folder in the repository moves with each clone.
	if inside, err := filepath.Rel(repositoryOf(project), dir); err == nil && filepath.IsLocal(inside) {
		relative, _ := filepath.Rel(project, dir)
		s = source{from: "./" + filepath.ToSlash(relative), note: "Commit the archives too, or give each machine their place in TENON_FROM."}
	}
	if s.checksums, err = os.ReadFile(filepath.Join(dir, checksumsName)); err != nil {
		return source{}, fmt.Errorf("%w: --from names the folder that holds this file and the archives", err)
	}
	return s, nil
}

// repositoryOf returns the top of the git checkout that holds the project, or the project if there is none.
func repositoryOf(project string) string {
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return project
}
