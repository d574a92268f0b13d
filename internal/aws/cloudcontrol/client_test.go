package cloudcontrol

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"
)

func TestARequestThatIsNeverAnsweredIsSentAgain(t *testing.T) {
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_PROFILE", "")
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the client has gone
		if requests.Add(1) == 1 {
			<-r.Context().Done()
			return
		}
		fmt.Fprint(w, `{"ResourceDescription": {"Properties": "{\"Name\": \"n\"}"}}`)
	}))
	defer server.Close()
	client, err := New(t.Context(), Settings{
		Region: "eu-west-1", AccessKey: "key", SecretKey: "secret", Endpoints: map[string]string{"cloudcontrol": server.URL}, SkipValidation: true,
		patience: 500 * time.Millisecond,
	})
	if err != nil {
		t.Fatal(err)
	}
	if model, err := (Resources{Client: client, Type: "AWS::SSM::Parameter"}).Get(t.Context(), "n"); model["Name"] != "n" {
		t.Errorf("the model is %v, and the error %v", model, err)
	}
}
