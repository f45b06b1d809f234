package main

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"linkdesk/domain"
)

const (
	visitors = 64 // connections
	writers  = 16
	// browser makes a redirect count as a person's click, which is the most work.
	browser = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
)

//go:embed wrk.lua
var wrkScript string

// load is a kind of request that wrk.lua can send.
type load struct {
	kind        string
	connections int
	header      string
	codes       []domain.Code
	host        string // if empty, the server's address
}

// on returns the load with a Host of its own.
func (l load) on(host string) load {
	l.host = host
	return l
}

func visits(codes []domain.Code) load {
	return load{kind: "visit", connections: visitors, header: "User-Agent: " + browser, codes: codes}
}

// visitsAmongMany is visits for more codes than wrk can hold a request for. It costs wrk more time for each.
func visitsAmongMany(codes []domain.Code) load {
	l := visits(codes)
	l.kind = "pick"
	return l
}

// crowdVisits is visits from many addresses, browsers and referrers, which wrk.lua makes up.
func crowdVisits(codes []domain.Code) load {
	return load{kind: "crowd", connections: visitors, header: "Accept: text/html", codes: codes}
}

func scan() load { return load{kind: "scan", connections: visitors, header: "User-Agent: " + browser} }

func newLinks(key string) load {
	return load{kind: "create", connections: writers, header: "Authorization: Bearer " + key}
}

// wrkResult is what one run of wrk saw.
type wrkResult struct {
	Answers int64 `json:"answers"`
	Micros  int64 `json:"micros"`
	Refused int64 `json:"refused"` // with a status of 400 or more
	Broken  int64 `json:"broken"`

	serverBusy float64 // the share of the time; well under 1, wrk was the limit and not the server
}

func (r wrkResult) rate() float64 { return float64(r.Answers) / float64(r.Micros) * 1e6 }

// wrk sends a load as fast as it is answered. Any failure is an error, unless the load is a scan.
func (s *stack) wrk(ctx context.Context, address string, l load, duration time.Duration) (r wrkResult, err error) {
	script, err := s.file("wrk.lua", wrkScript)
	if err != nil {
		return r, err
	}
	var lines strings.Builder
	for _, code := range l.codes {
		lines.WriteString(string(code) + "\n")
	}
	codes, err := s.file("codes", lines.String())
	if err != nil {
		return r, err
	}
	busy := busyShare(s.cores.server)
	out, err := output(exec.CommandContext(ctx, "wrk", "--threads", "1", "--connections", strconv.Itoa(l.connections),
		"--duration", fmt.Sprintf("%.0fs", duration.Seconds()), "--timeout", "10s", "--header", l.header,
		"--header", "Host: "+cmp.Or(l.host, address),
		"--script", script, "http://"+address, "--", l.kind, strconv.Itoa(int(rand.Int32())), codes))
	if err != nil {
		return r, err
	}
	r.serverBusy = busy()
	if err := json.Unmarshal([]byte(out[max(0, strings.LastIndex(out, "{")):]), &r); err != nil {
		return r, fmt.Errorf("read wrk's result: %w", err)
	}
	if r.Answers == 0 || r.Broken > 0 || r.Refused > 0 && l.kind != scan().kind {
		return r, fmt.Errorf("of %d answers to wrk %d were errors, and %d requests got none", r.Answers, r.Refused, r.Broken)
	}
	return r, nil
}
