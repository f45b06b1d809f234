//go:debug x509usefallbackroots=1

package stores_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/internal/stores"
)

// The two names that loopback has, and one that it lacks. No node's certificate has more than one.
const (
	byName    = "localhost"
	byAddress = "127.0.0.1"
	stranger  = "other.example"
)

type authority struct {
	certificate *x509.Certificate
	key         ed25519.PrivateKey
}

// trusted is the test binary's only root, which Go lets it set once.
var trusted = sync.OnceValues(func() (a authority, err error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test authority"}, NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	if _, a.key, err = ed25519.GenerateKey(nil); err != nil {
		return a, err
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, a.key.Public(), a.key)
	if err != nil {
		return a, err
	}
	if a.certificate, err = x509.ParseCertificate(der); err != nil {
		return a, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(a.certificate)
	x509.SetFallbackRoots(roots)
	return a, nil
})

func writeCertificates(t *testing.T, dir, host string) {
	a, err := trusted()
	require.NoError(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "node"}, NotAfter: a.certificate.NotAfter}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	certificate, err := x509.CreateCertificate(rand.Reader, template, a.certificate, public, a.key)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	for name, block := range map[string]*pem.Block{
		"ca.pem":   {Type: "CERTIFICATE", Bytes: a.certificate.Raw},
		"cert.pem": {Type: "CERTIFICATE", Bytes: certificate},
		"key.pem":  {Type: "PRIVATE KEY", Bytes: key},
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))
	}
}

// tlsNode is a redis-server. Its client uses a Unix socket, so it needs no certificate.
type tlsNode struct {
	*redis.Client
	port, bus string
}

func unusedPort(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func startTLSNode(t *testing.T, certified, settings string, flags ...string) tlsNode {
	dir, err := os.MkdirTemp("", "node") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(dir)) })
	writeCertificates(t, dir, certified)
	n := tlsNode{port: unusedPort(t), bus: unusedPort(t)}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "redis.conf"), fmt.Appendf(nil, `bind 127.0.0.1
		port 0
		unixsocket socket
		tls-port %s
		cluster-port %s
		tls-cert-file cert.pem
		tls-key-file key.pem
		tls-ca-cert-file ca.pem
		tls-auth-clients no
		tls-cluster yes
		tls-replication yes
		%s
		`, n.port, n.bus, settings), 0o600))
	server := exec.Command("redis-server", append([]string{"./redis.conf"}, flags...)...)
	server.Dir, server.Env = dir, append(os.Environ(), "LC_ALL=C")
	require.NoError(t, server.Start())
	n.Client = redis.NewClient(&redis.Options{Network: "unix", Addr: filepath.Join(dir, "socket")})
	t.Cleanup(func() { _ = n.Close(); _ = server.Process.Kill(); _ = server.Wait() })
	require.Eventually(t, func() bool { return n.Ping(t.Context()).Err() == nil }, waitTimeout, poll)
	return n
}

func projectorClient(t *testing.T, url string) redis.UniversalClient {
	store, err := stores.ParseRedis(url)
	require.NoError(t, err)
	client := store.Patient()
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return client
}

// onceDialled repeats a command while its dial runs out of time. That happens on a busy machine, and says nothing about
// the certificate.
func onceDialled(t *testing.T, command func() error) (err error) {
	require.Eventually(t, func() bool {
		err = command()
		return !errors.Is(err, context.DeadlineExceeded)
	}, 30*time.Second, 20*time.Millisecond)
	return err
}

func TestEachNodeOfATLSClusterIsVerifiedUnderItsOwnName(t *testing.T) {
	t.Parallel()
	const cluster = "cluster-enabled yes\ncluster-preferred-endpoint-type hostname\ncluster-announce-hostname "
	first, second := startTLSNode(t, byAddress, cluster+byAddress), startTLSNode(t, byName, cluster+byName)
	require.NoError(t, first.ClusterAddSlotsRange(t.Context(), 0, 8191).Err())
	require.NoError(t, second.ClusterAddSlotsRange(t.Context(), 8192, 16383).Err())
	require.NoError(t, first.Do(t.Context(), "cluster", "meet", byAddress, second.port, second.bus).Err())
	for _, n := range []tlsNode{first, second} {
		require.Eventually(t, func() bool {
			return strings.Contains(n.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		}, waitTimeout, poll)
	}

	client := projectorClient(t, "rediss+cluster://"+byAddress+":"+first.port)
	for _, key := range []string{"a", "b"} { // slots 15495 and 3300
		require.NoError(t, onceDialled(t, func() error { return client.Set(t.Context(), key, 1, 0).Err() }))
	}
	assert.Equal(t, []string{"b"}, first.Keys(t.Context(), "*").Val())
	assert.Equal(t, []string{"a"}, second.Keys(t.Context(), "*").Val())
}

func TestASentinelsMasterIsVerifiedUnderItsOwnName(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sentinel, announced, certified string
		accepted                       bool
	}{
		"its name":                                {byAddress, byName, byName, true},
		"its address":                             {byName, byAddress, byAddress, true},
		"the URL's host, if it has no name":       {byName, byAddress, byName, true},
		"not the URL's host, if it has a name":    {byAddress, byName, byAddress, false},
		"not another's name, even if it has none": {byName, byAddress, stranger, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			master := startTLSNode(t, c.certified, "")
			sentinel := startTLSNode(t, c.sentinel, "sentinel resolve-hostnames yes\nsentinel announce-hostnames yes\n"+
				"sentinel monitor links "+c.announced+" "+master.port+" 1", "--sentinel")
			client := projectorClient(t, "rediss+sentinel://"+c.sentinel+":"+sentinel.port+"/links")
			err := onceDialled(t, func() error { return client.Ping(t.Context()).Err() })
			if c.accepted {
				assert.NoError(t, err)
			} else {
				assert.ErrorAs(t, err, new(x509.HostnameError))
			}
		})
	}
}
