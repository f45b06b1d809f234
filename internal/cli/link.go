package cli

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"linkdesk/internal/wire"
)

const linksPath = "/v1/links"

func linkCommand(env Environment) *cobra.Command {
	cmd := group("link", "Create, find and manage short links",
		linkCreate(env), linkList(env), linkShow(env), linkEdit(env), linkDisable(env), linkEnable(env),
		linkTransfer(env), linkHistory(env), linkStats(env), linkQR(env))
	cmd.Long = cmd.Short + ", through LINKDESK_URL and LINKDESK_TOKEN.\nA CODE may be given as its short URL."
	cmd.Example = "  linkdesk link create https://example.com/spring --alias spring\n  linkdesk link stats spring"
	return cmd
}

// withLink is withRemote for a command whose first argument is a link. run gets the link's path in the API.
func withLink(env Environment, cmd *cobra.Command, run func(r remote, path string) error) *cobra.Command {
	return withRemote(env, cmd, func(r remote, args []string) error {
		path, err := r.linkPath(args[0])
		if err != nil {
			return err
		}
		return run(r, path)
	})
}

func (r remote) linkPath(text string) (string, error) {
	if text = strings.TrimSpace(text); isSegment(text) {
		return linksPath + "/" + url.PathEscape(text), nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	notALink := errors.New("give a link's code, or its short URL; `linkdesk link list --search TEXT` finds one")
	given, err := url.Parse(text)
	if err != nil {
		return "", notALink
	}
	before, code, canonical := strings.Cut(strings.TrimRight(given.Path, "/"), "/s/")
	if !canonical {
		code = strings.TrimPrefix(before, "/")
	}
	if !isSegment(code) {
		return "", notALink
	}
	path := linksPath + "/" + url.PathEscape(code)
	if canonical {
		return path, nil
	}
	// Without /s/ this could be any page, such as a destination, that happens to end in some link's code.
	link, err := fetch[wire.Link](r, get(path, nil))
	if err != nil {
		return "", err
	}
	if short, err := url.Parse(link.ShortURL); err != nil || !strings.EqualFold(short.Host, given.Host) {
		return "", fmt.Errorf("that is not a short URL of this Link Desk. If you mean %s, give its code",
			printable(link.ShortURL))
	}
	return path, nil
}
