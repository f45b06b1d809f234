package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/sync/singleflight"
)

// provider discovers the OIDC provider and verifies its tokens. go-oidc checks the claims, but its RemoteKeySet is not
// used: that fetches for every bad signature, and keeps a withdrawn key until one comes.
type provider struct {
	life    context.Context
	issuer  string
	client  *http.Client
	logger  *slog.Logger
	periods timing
	current atomic.Pointer[published] // nil until a fetch has succeeded

	fetches singleflight.Group // guards what follows
	triedAt time.Time
	failing bool
}

// published is what one fetch found.
type published struct {
	discovery *oidc.Provider
	keys      signingKeys
	askedAt   time.Time
}

func newProvider(life context.Context, issuer string, logger *slog.Logger, periods timing) *provider {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	client := &http.Client{Transport: transport, Timeout: periods.providerTimeout}
	return &provider{life: life, issuer: issuer, client: client, logger: logger, periods: periods}
}

// verify checks a JWT's signature, issuer, audience and times, and names the key that signed it. Errors are refusals.
func (p *provider) verify(ctx context.Context, raw, audience string) (*oidc.IDToken, thumbprint, error) {
	signed, err := jose.ParseSignedCompact(raw, signatureAlgorithms())
	if err != nil {
		return nil, "", badToken("The token is neither an API key nor a JWT with a public-key signature.")
	}
	signature, err := p.checkSignature(ctx, signed)
	if err != nil {
		return nil, "", err
	}
	config := &oidc.Config{ClientID: audience, SupportedSigningAlgs: []string{signed.Signatures[0].Header.Algorithm}}
	token, err := oidc.NewVerifier(p.issuer, signature, config).Verify(ctx, raw)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, "", badToken("The token has expired, or has no exp claim. Sign in again.")
	}
	if err != nil {
		return nil, "", badToken("The token's claims are refused (%v).", err)
	}
	return token, signature.key, nil
}

// checkSignature calls a signature bad only against keys asked for after the token arrived, so the first token under
// a new key works, even if the provider gave that key an old id.
func (p *provider) checkSignature(ctx context.Context, signed *jose.JSONWebSignature) (goodSignature, error) {
	arrived := time.Now()
	for known := p.current.Load(); ; {
		if known != nil {
			if signature, ok := known.keys.verify(signed); ok {
				return signature, nil
			}
			if !known.askedAt.Before(arrived) {
				break
			}
		}
		fetched, err := p.refresh(ctx)
		if err != nil {
			if known != nil && known.keys.haveID(signed.Signatures[0].Header.KeyID) {
				break
			}
			return goodSignature{}, cannotCheck("provider-unavailable",
				"The OIDC provider cannot be reached to check the token. Try again shortly, or use an API key.")
		}
		known = fetched
	}
	return goodSignature{}, badToken("The token is not signed by a current key of the OIDC provider. Sign in again.")
}

// publishes reports whether the key was among the provider's at the last fetch.
func (p *provider) publishes(key thumbprint) bool {
	known := p.current.Load()
	return known != nil && known.keys.have(key)
}

// keepFresh drops withdrawn keys. While the provider is down the last keys stand.
func (p *provider) keepFresh() {
	if p.current.Load() != nil {
		_, _ = p.refresh(p.life) // refresh has logged it
	}
}

// refresh joins the next fetch. Fetches are a gap apart, however many tokens ask.
func (p *provider) refresh(ctx context.Context) (*published, error) {
	return share(ctx, &p.fetches, "", func() (*published, error) {
		select {
		case <-p.life.Done():
			return nil, p.life.Err()
		case <-time.After(time.Until(p.triedAt.Add(p.periods.fetchGap))):
		}
		p.triedAt = time.Now()
		fetched, err := p.fetch()
		switch {
		case err == nil:
			p.current.Store(fetched)
			if p.failing {
				p.logger.Info("the OIDC provider answers again")
			}
		case !p.failing && p.life.Err() == nil:
			p.logger.Warn("the OIDC provider's keys cannot be fetched", "error", err)
		}
		p.failing = err != nil
		return fetched, err
	})
}

// fetch repeats discovery each time, so that the keys may move.
func (p *provider) fetch() (*published, error) {
	askedAt := time.Now()
	ctx, cancel := context.WithTimeout(oidc.ClientContext(p.life, p.client), p.periods.providerTimeout)
	defer cancel()
	discovery, err := oidc.NewProvider(ctx, p.issuer)
	if err != nil {
		return nil, fmt.Errorf("discovery: %w", err)
	}
	var document struct {
		KeysURL string `json:"jwks_uri"`
	}
	if err := discovery.Claims(&document); err != nil {
		return nil, fmt.Errorf("discovery: %w", err)
	}
	keys, err := fetchSigningKeys(ctx, p.client, document.KeysURL)
	if err != nil {
		return nil, fmt.Errorf("signing keys: %w", err)
	}
	return &published{discovery: discovery, keys: keys, askedAt: askedAt}, nil
}
