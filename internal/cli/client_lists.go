package cli

import (
	"encoding/json"
	"errors"
	"net/url"
	"sync/atomic"

	"linkdesk/internal/client"
	"linkdesk/internal/wire"
)

const largestPage = "1000"

// answerAll is answer for every page of a list, joined into one.
func answerAll[T any](r remote, path string, query url.Values, show func(wire.List[T]) error) error {
	whole, err := fetchAll(r, path, query)
	if err != nil {
		return err
	}
	body, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	return present(r, client.Reply{Body: body}, show)
}

// fetchAll keeps the items as they were sent, so that --json loses no field of a newer server.
func fetchAll(r remote, path string, query url.Values) (wire.List[json.RawMessage], error) {
	var received atomic.Int64
	defer r.showWork(&received)()
	whole := wire.List[json.RawMessage]{Items: []json.RawMessage{}}
	query.Set("limit", largestPage)
	for {
		page, err := fetch[wire.List[json.RawMessage]](r, get(path, query))
		if err != nil {
			return whole, err
		}
		whole.Items = append(whole.Items, page.Items...)
		if page.NextCursor == nil {
			return whole, nil
		}
		if *page.NextCursor == query.Get("cursor") {
			return whole, errors.New("the server sent the same page twice: check any cache in front of Link Desk")
		}
		received.Store(int64(len(whole.Items)))
		query.Set("cursor", *page.NextCursor)
	}
}
