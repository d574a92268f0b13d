package plan

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// spelledAlike reports whether a service may have turned the declared text into the live one.
func spelledAlike(declared, live string) bool {
	a, b := plainly(declared), plainly(live)
	return a == b || namesSameThing(a, b) || sameVersion(a, b) || sameRange(a, b) || sameSSHKey(declared, live) || resolvesTo(a, b)
}

// plainly removes what services change freely: case, white space, and the dot that ends a domain name.
func plainly(text string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(text), "")), ".")
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") }

// namesSameThing reports whether one text is an ARN, and the other the name, ID or account in it.
func namesSameThing(a, b string) bool {
	if isARN(b) {
		a, b = b, a
	}
	return isARN(a) && !isARN(b) && b != "" && (strings.HasSuffix(a, "/"+b) || strings.HasSuffix(a, ":"+b) || strings.HasSuffix(a, ":"+b+":root"))
}

var version = regexp.MustCompile(`^v?\d+(\.\d+)*$`)

// sameVersion reports whether one version is a longer form of the other, as 1.6.22 is of 1.6.
func sameVersion(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return version.MatchString(a) && strings.HasPrefix(b, a+".")
}

func sameRange(a, b string) bool {
	x, errA := netip.ParsePrefix(a)
	y, errB := netip.ParsePrefix(b)
	return errA == nil && errB == nil && x.Masked() == y.Masked()
}

// sameSSHKey compares two public keys without their comments.
func sameSSHKey(a, b string) bool {
	x, y := strings.Fields(a), strings.Fields(b)
	return len(x) >= 2 && len(y) >= 2 && strings.HasPrefix(x[1], "AAAA") && slices.Equal(x[:2], y[:2])
}

// resolvesTo reports whether the declared text is an alias, which the service replaces by what it stands for.
func resolvesTo(declared, live string) bool {
	isVersionAlias := slices.Contains([]string{"latest", "$latest", "$default"}, declared)
	isKeyAlias := strings.HasPrefix(declared, "alias/") || isARN(declared) && strings.Contains(declared, ":alias/")
	return isVersionAlias && version.MatchString(live) || isKeyAlias && strings.Contains(live, ":key/")
}

var formSuffix = regexp.MustCompile(`(Identifier|Id|ID|Name|Arn|ARN|Base64|Mapping)?s?$`)

// areSpellings reports whether two properties' names suggest one thing in two forms, such as RoleName and RoleArn.
func areSpellings(a, b string) bool {
	return a != b && formSuffix.ReplaceAllString(a, "") == formSuffix.ReplaceAllString(b, "")
}
