package stores

import (
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Redis is a parsed Redis URL.
type Redis struct {
	open func(pace) redis.UniversalClient
}

// pace is how long a client waits and how often it tries again. go-redis's defaults ignore a context's deadline and
// retry, which turns a hung Redis into seconds of waiting.
type pace struct {
	timeout time.Duration
	retries int // -1 is none
}

// Quick opens a client for the request path, which has somewhere else to go.
func (r Redis) Quick() redis.UniversalClient { return r.open(pace{50 * time.Millisecond, -1}) }

// Patient opens a client for projectors.
func (r Redis) Patient() redis.UniversalClient { return r.open(pace{3 * time.Second, 1}) }

// ParseRedis reads the URL of one server, a Cluster or Sentinels. Its error continues a sentence about the setting.
func ParseRedis(text string) (Redis, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	switch plain, kind, _ := strings.Cut(scheme, "+"); kind {
	case "cluster":
		return parseCluster(plain, rest)
	case "sentinel":
		return parseSentinel(plain, rest)
	}
	options, err := redis.ParseURL(text)
	if err != nil {
		// go-redis's message can quote the password.
		return Redis{}, errors.New("must be a URL such as redis://:password@host:6379/0, " +
			"rediss:// for TLS, redis+cluster:// or redis+sentinel://")
	}
	return Redis{func(p pace) redis.UniversalClient {
		o := *options
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = true, p.retries, 1
		o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = time.Second, p.timeout, p.timeout, p.timeout
		return redis.NewClient(&o)
	}}, nil
}
