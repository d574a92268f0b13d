package testbed

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
)

// SecretsProvider is a value for `pulumi stack init --secrets-provider` that names the stand-in for Vault. With a
// passphrase, every pulumi command would first spend a million rounds of hashing on deriving its key.
const SecretsProvider = "hashivault://tests"

// startVault serves the two calls of Vault's transit engine with which Pulumi wraps and unwraps a stack's key. It
// returns the key as it is. Pulumi still encrypts each secret in the state with that key.
func startVault() *httptest.Server {
	mux := http.NewServeMux()
	for call, fields := range map[string]struct{ from, to string }{"encrypt": {"plaintext", "ciphertext"}, "decrypt": {"ciphertext", "plaintext"}} {
		mux.HandleFunc("/v1/transit/"+call+"/tests", func(w http.ResponseWriter, r *http.Request) {
			var request map[string]string
			if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			_ = json.NewEncoder(w).Encode(map[string]map[string]string{"data": {fields.to: request[fields.from]}})
		})
	}
	server := httptest.NewServer(mux)
	os.Setenv("VAULT_SERVER_URL", server.URL)
	os.Setenv("VAULT_SERVER_TOKEN", "tests")
	return server
}
