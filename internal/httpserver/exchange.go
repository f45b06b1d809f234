package httpserver

import (
	"net/http"
	"net/url"

	"github.com/valyala/fasthttp"
)

// exchange shows a fasthttp request to an http.Handler and takes its answer, reusing its memory for the next.
// fasthttp's own adapter starts a goroutine for each request, which costs most of what there is to gain.
type exchange struct {
	request http.Request
	url     url.URL     // the request's, if its target needs no parsing
	header  http.Header // of the answer
	answer  *fasthttp.Response
	sent    bool // the answer's status and headers

	text   []byte // the request's method, target, and each header's name and value in turn
	ends   []int  // of those parts
	values []string
}

// begin copies the request's text into one string, since fasthttp writes over its buffers.
func (e *exchange) begin(ctx *fasthttp.RequestCtx) (err error) {
	e.answer, e.sent = &ctx.Response, false
	e.text, e.ends, e.values = e.text[:0], e.ends[:0], e.values[:0]
	clear(e.header)
	clear(e.request.Header)

	e.copy(ctx.Method())
	e.copy(ctx.Request.Header.RequestURI())
	for name, value := range ctx.Request.Header.All() {
		e.copy(name)
		e.copy(value)
	}
	text, r := string(e.text), &e.request
	r.Method, r.RequestURI, r.RemoteAddr = text[:e.ends[0]], text[e.ends[0]:e.ends[1]], ctx.Conn().(*gate).peer
	for i := 2; i < len(e.ends); i += 2 {
		name, value := text[e.ends[i-1]:e.ends[i]], text[e.ends[i]:e.ends[i+1]]
		if earlier := r.Header[name]; earlier != nil {
			r.Header[name] = append(earlier, value)
			continue
		}
		e.values = append(e.values, value)
		n := len(e.values)
		r.Header[name] = e.values[n-1 : n : n]
	}
	r.Host = r.Header.Get("Host") // the gate lets through no target that names a host
	if isBarePath(e.text[e.ends[0]:e.ends[1]]) {
		e.url, r.URL = url.URL{Path: r.RequestURI}, &e.url
		return nil
	}
	// fasthttp's own path has its dot segments resolved and its slashes merged.
	r.URL, err = url.ParseRequestURI(r.RequestURI)
	return err
}

func (e *exchange) copy(part []byte) {
	e.text = append(e.text, part...)
	e.ends = append(e.ends, len(e.text))
}

func (e *exchange) Header() http.Header { return e.header }

func (e *exchange) WriteHeader(status int) {
	if e.sent {
		return
	}
	e.sent = true
	e.answer.SetStatusCode(status)
	for name, values := range e.header {
		for _, value := range values {
			e.answer.Header.Add(name, value)
		}
	}
}

func (e *exchange) Write(body []byte) (int, error) {
	e.WriteHeader(http.StatusOK)
	e.answer.AppendBody(body)
	return len(body), nil
}
