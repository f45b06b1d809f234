package auth

import (
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/go-jose/go-jose/v4"
)

const maxKeySetBytes = 1 << 20

// signatureAlgorithms leaves out "none" and the shared-secret ones, which anyone could sign with a public key.
func signatureAlgorithms() []jose.SignatureAlgorithm {
	return []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
		jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	}
}

// thumbprint names a key by its content (RFC 7638), since a provider may reuse an id.
type thumbprint string

type signingKey struct {
	jwk        jose.JSONWebKey
	thumbprint thumbprint
}

type signingKeys []signingKey

// goodSignature is the outcome of verifying one token.
type goodSignature struct {
	payload []byte
	key     thumbprint
}

// VerifySignature implements oidc.KeySet for that one token. The signature is checked ahead of go-oidc because it
// flattens a key set's errors to text, where an outage cannot be told from a forgery.
func (s goodSignature) VerifySignature(context.Context, string) ([]byte, error) {
	return s.payload, nil
}

func (keys signingKeys) verify(signed *jose.JSONWebSignature) (goodSignature, bool) {
	header := signed.Signatures[0].Header
	for _, key := range keys {
		if header.KeyID != "" && header.KeyID != key.jwk.KeyID {
			continue
		}
		if key.jwk.Algorithm != "" && key.jwk.Algorithm != header.Algorithm {
			continue
		}
		if payload, err := signed.Verify(key.jwk.Key); err == nil {
			return goodSignature{payload: payload, key: key.thumbprint}, true
		}
	}
	return goodSignature{}, false
}

func (keys signingKeys) have(wanted thumbprint) bool {
	return slices.ContainsFunc(keys, func(key signingKey) bool { return key.thumbprint == wanted })
}

func (keys signingKeys) haveID(id string) bool {
	return slices.ContainsFunc(keys, func(key signingKey) bool { return key.jwk.KeyID == id })
}

func fetchSigningKeys(ctx context.Context, client *http.Client, url string) (signingKeys, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Cache-Control", "no-cache")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the provider answered %s", response.Status)
	}
	return decodeSigningKeys(io.LimitReader(response.Body, maxKeySetBytes))
}

// decodeSigningKeys passes over keys that it cannot use, as RFC 7517 asks.
func decodeSigningKeys(body io.Reader) (signingKeys, error) {
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := json.NewDecoder(body).Decode(&set); err != nil {
		return nil, fmt.Errorf("not a key set of at most %d bytes: %w", maxKeySetBytes, err)
	}
	if set.Keys == nil {
		return nil, errors.New(`the answer has no "keys"`)
	}
	var keys signingKeys
	for _, raw := range set.Keys {
		var jwk jose.JSONWebKey
		if jwk.UnmarshalJSON(raw) != nil || !jwk.IsPublic() || (jwk.Use != "" && jwk.Use != "sig") {
			continue
		}
		if sum, err := jwk.Thumbprint(crypto.SHA256); err == nil {
			keys = append(keys, signingKey{jwk: jwk, thumbprint: thumbprint(sum)})
		}
	}
	return keys, nil
}
