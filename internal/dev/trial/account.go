package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"tenon/internal/doc"
)

// freeTypes cost nothing while they are unused. Each has two programs, which an update leads between.
var freeTypes = []struct {
	token         string
	first, second doc.Object
}{
	{ // its description is write-only
		"aws-native:ssm:Parameter",
		doc.Object{"type": "String", "value": "one", "description": "Tenon's trial"},
		doc.Object{"type": "String", "value": "two", "description": "Tenon's trial"},
	},
	{"aws-native:sqs:Queue", doc.Object{"visibilityTimeout": int64(40)}, doc.Object{"visibilityTimeout": int64(50)}},
	{"aws-native:sns:Topic", doc.Object{"displayName": "one"}, doc.Object{"displayName": "two"}},
	{"aws-native:logs:LogGroup", doc.Object{"retentionInDays": int64(1)}, doc.Object{"retentionInDays": int64(3)}},
}

// OnAccount creates, updates and deletes one resource of each free type, named
// tenon-trial and some digits. It writes nothing unless the credentials are the named account's.
func OnAccount(ctx context.Context, account string, settings doc.Object, out io.Writer) error {
	if !regexp.MustCompile(`^\d{12}$`).MatchString(account) {
		return errors.New("name the account to use by its twelve digits")
	}
	provider, err := Configure(ctx, doc.Overlay(settings, doc.Object{"allowedAccountIds": []any{account}}), Messages{})
	if err != nil {
		return err
	}
	for _, free := range freeTypes {
		r := Declare(provider, free.token, "tenon-trial")
		err := r.Settle(ctx, free.first)
		if err == nil {
			err = r.Settle(ctx, free.second)
		}
		id := r.ID
		if cleanup := r.Destroy(context.WithoutCancel(ctx)); cleanup != nil {
			err = errors.Join(err, fmt.Errorf("%s is left behind, so delete it yourself: %w", id, cleanup))
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "ok  %s: created, refreshed, updated and deleted %s\n", free.token, id)
	}
	return nil
}
