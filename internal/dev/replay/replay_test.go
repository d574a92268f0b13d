package replay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/dev/replay"
	. "tenon/internal/dev/testbed"
	"tenon/internal/userdir"
)

// These records were written for this test. None is a reply of AWS.
const records = `{"name": "respelled", "type": "AWS::Logs::LogGroup", "declared": {"LogGroupName": "g", "KmsKeyId": "arn:aws:kms:us-east-1:1:key/k"}, "live": {"LogGroupName": "g", "KmsKeyId": "arn:aws:kms:us-east-1:1:key/K", "RetentionInDays": 2}}

{"name": "another resource", "type": "AWS::EC2::VPC", "declared": {"CidrBlock": "10.0.0.0/16"}, "live": {"VpcId": "vpc-1", "CidrBlock": "10.9.0.0/16"}}
{"type": "AWS::No::Such", "declared": {}, "live": {}}
`

func TestAReplayTellsWhatPassesFromWhatFails(t *testing.T) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		userdir.CacheSetting: t.TempDir(), "AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent, "AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
	parsed, err := replay.Read(strings.NewReader("\uFEFF" + strings.ReplaceAll(records, "\n", "\r\n")))
	Must(t, err)
	var out strings.Builder
	tally, err := replay.Run(t.Context(), parsed, &out, false)
	Must(t, err)
	Equal(t, out.String(), tally, replay.Tally{Records: 3, Failed: 2, TagEdits: 2, Edits: 5})
	Mentions(t, out.String(), "FAIL another resource", "UPDATE_REPLACE cidrBlock", "FAIL line 4", "no type AWS::No::Such")
	Omits(t, out.String(), "respelled")
}

func TestABadFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{"": "no records", records + "{": "line 5 is not", `{"type": "A::B::C"}`: "line 1 needs"} {
		_, err := replay.Read(strings.NewReader(text))
		Mentions(t, err, want)
	}
}
