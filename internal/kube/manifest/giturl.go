package manifest

import (
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

var (
	// treeURL matches the address at which GitHub or GitLab shows a folder. Its groups are the repository,
	// and the ref with the folder. A URL with a query or a double slash is in Kustomize's own form.
	treeURL = regexp.MustCompile(`^((?:https?|ssh)://[^/?]+(?:(?:/[^/?]+){2}|(?:/[^/?]+)+?(?:\.git|/-)))/tree((?:/[^/?]+)+)/?$`)
	commit  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// userInURL matches the part of a URL that can hold a password or a token.
	userInURL = regexp.MustCompile(`(https?://)[^/\s]+@`)
)

// withoutCredentials removes the user and the password from each URL in a text.
func withoutCredentials(text string) string { return userInURL.ReplaceAllString(text, "$1") }

// fromTreeURL turns REPOSITORY/tree/REF/FOLDER into Kustomize's form. It returns any other target as it is, and also
// one in which no ref follows "tree", since that can be a folder's name too.
func fromTreeURL(target string) (string, error) {
	match := treeURL.FindStringSubmatch(target)
	if match == nil {
		return target, nil
	}
	repository := strings.TrimSuffix(match[1], "/-")
	path, err := url.PathUnescape(match[2][1:])
	if err != nil {
		return "", fmt.Errorf("%s: %w", target, err)
	}
	ref, folder, _ := strings.Cut(path, "/")
	if !commit.MatchString(ref) {
		refs, err := remoteRefs(repository)
		if err != nil {
			return "", err
		}
		if ref, folder = longestRef(refs, path); ref == "" {
			return target, nil
		}
	}
	return repository + "//" + folder + "?ref=" + url.QueryEscape(ref), nil
}

// longestRef splits a path into the full name of a branch or a tag, which may have slashes, and the rest.
func longestRef(refs []string, path string) (ref, folder string) {
	longest := 0
	for _, full := range refs {
		name := strings.SplitN(full, "/", 3)[2]
		if rest, found := strings.CutPrefix(path+"/", name+"/"); found && len(name) > longest {
			ref, folder, longest = full, strings.TrimSuffix(rest, "/"), len(name)
		}
	}
	return ref, folder
}

var branchOrTag = regexp.MustCompile(`refs/(?:heads|tags)/\S+`)

// remoteRefs asks the git program, as Kustomize does, so that the same credentials apply.
func remoteRefs(repository string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var complaint strings.Builder
	git := exec.CommandContext(ctx, "git", "ls-remote", "--refs", "--heads", "--tags", "--", repository)
	git.Stderr, git.WaitDelay = &complaint, time.Second
	out, err := git.Output()
	if err != nil {
		return nil, fmt.Errorf("git cannot list the branches and tags of %s (%w): %s", repository, err, strings.TrimSpace(complaint.String()))
	}
	return branchOrTag.FindAllString(string(out), -1), nil
}
