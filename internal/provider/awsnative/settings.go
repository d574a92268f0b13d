package awsnative

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

type settings struct {
	aws         cloudcontrol.Settings
	defaultTags map[string]string
	ignoreTags  struct{ Keys, KeyPrefixes []string }
	autoNaming  *namingSettings
}

type namingSettings struct {
	AutoTrim              bool
	RandomSuffixMinLength int
}

func readSettings(values doc.Object, getenv func(string) string) (settings, []wire.SettingError) {
	in := &wire.Settings{Values: values, Getenv: getenv}
	s := settings{aws: cloudcontrol.Settings{
		Region: cmp.Or(in.Text("region", "AWS_REGION"), getenv("AWS_DEFAULT_REGION")),
		// The AWS SDK reads these two from the environment itself, and ranks them below its keys there.
		Profile: in.Text("profile", ""), CredentialsFile: expandHome(in.Text("sharedCredentialsFile", "")),
		AccessKey: in.Text("accessKey", ""), SecretKey: in.Text("secretKey", ""), Token: in.Text("token", ""),
		ServiceRole:    in.Text("roleArn", ""),
		S3PathStyle:    in.Flag("s3UsePathStyle", ""),
		SkipValidation: in.Flag("skipCredentialsValidation", "AWS_SKIP_CREDENTIALS_VALIDATION"),
	}}
	// Each form is tried in turn. The error leaves the value out, since it may be secret.
	decode := func(key, example string, forms ...any) {
		text := in.Text(key, "")
		for _, into := range forms {
			if text == "" || json.Unmarshal([]byte(text), into) == nil {
				return
			}
		}
		in.Check(key, fmt.Errorf("it should look like %s", example))
	}
	decode("maxRetries", "25", &s.aws.MaxAttempts)
	decode("assumeRole", `{"roleArn": "arn:aws:iam::123456789012:role/deploy"}`, &s.aws.AssumeRole)
	decode("allowedAccountIds", `["123456789012"]`, &s.aws.AllowedAccounts)
	decode("forbiddenAccountIds", `["123456789012"]`, &s.aws.ForbiddenAccounts)
	decode("ignoreTags", `{"keys": ["owner"], "keyPrefixes": ["cost:"]}`, &s.ignoreTags)
	decode("autoNaming", `{"autoTrim": true, "randomSuffixMinLength": 4}`, &s.autoNaming)

	var endpoints []map[string]string // the SDKs' Provider sends a list
	s.aws.Endpoints = map[string]string{}
	decode("endpoints", `{"cloudcontrol": "https://..."}`, &s.aws.Endpoints, &endpoints)
	for _, more := range endpoints {
		maps.Copy(s.aws.Endpoints, more)
	}
	var wrapped struct{ Tags map[string]string }
	decode("defaultTags", `{"tags": {"team": "shop"}}`, &s.defaultTags, &wrapped)
	if wrapped.Tags != nil {
		s.defaultTags = wrapped.Tags
	}
	if s.aws.AssumeRole != nil && s.aws.AssumeRole.RoleArn == "" {
		in.Check("assumeRole", errors.New("it needs a roleArn"))
	}
	if in.Flag("insecure", "") {
		in.Check("insecure", errors.New("certificates are always verified: name your authority in AWS_CA_BUNDLE"))
	}
	return s, in.Faults
}

// ambiguousCredentials returns a warning if the environment has both a profile and keys. The AWS SDK then takes the
// keys and the official provider takes the profile, so a switch between the providers could change the account.
func (s settings) ambiguousCredentials(getenv func(string) string) string {
	profile := cmp.Or(getenv("AWS_PROFILE"), getenv("AWS_DEFAULT_PROFILE"))
	hasKeys := cmp.Or(getenv("AWS_ACCESS_KEY_ID"), getenv("AWS_ACCESS_KEY")) != "" && cmp.Or(getenv("AWS_SECRET_ACCESS_KEY"), getenv("AWS_SECRET_KEY")) != ""
	switch {
	case profile == "" || !hasKeys || s.aws.AccessKey+s.aws.SecretKey+s.aws.Token != "":
		return ""
	case s.aws.Profile != "":
		return fmt.Sprintf("both AWS_PROFILE and AWS_ACCESS_KEY_ID are set. Tenon uses the profile %q, which the provider's profile setting names", s.aws.Profile)
	}
	return fmt.Sprintf("both AWS_PROFILE and AWS_ACCESS_KEY_ID are set. Tenon uses the keys in the environment, where the official provider "+
		"uses the profile %q, and they may belong to different accounts. Unset one, or set aws-native:profile to use the profile", profile)
}

func expandHome(path string) string {
	for _, prefix := range []string{"~/", `%USERPROFILE%\`} {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, prefix) {
			return filepath.Join(home, path[len(prefix):])
		}
	}
	return path
}
