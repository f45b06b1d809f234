package cli

import (
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"linkdesk/internal/wire"
)

func linkShow(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show CODE",
		Short: "Show a link as it is, or as it was",
		Example: "  linkdesk link show https://go.company.example/s/spring\n" +
			"  linkdesk link show spring --as-of 2030-01-31T09:00:00Z",
		Args: cobra.ExactArgs(1),
	}
	flags := newQueryFlags(cmd)
	flags.add("as-of", "asOf", "an RFC 3339 time")
	return withLink(env, cmd, func(r remote, path string) error { return answer(r, get(path, flags.query()), r.showLink) })
}

func (r remote) showLink(link wire.Link) error {
	t := r.table("Short URL", link.ShortURL)
	t.row("Destination", string(link.Destination))
	t.row("Status", statusCell(link))
	t.row("Owner", string(link.Owner))
	t.row("Title", textCell(link.Title))
	t.row("Tags", listCell(link.Tags))
	t.row("Redirect type", strconv.Itoa(int(link.RedirectType)))
	t.row("Created", timeCell(&link.CreatedAt))
	t.row("Starts", timeCell(link.StartsAt))
	t.row("Expires", timeCell(link.ExpiresAt))
	if link.DisabledAt != nil {
		t.row("Disabled", timeCell(link.DisabledAt))
	}
	if link.ImportedClicks != nil {
		t.row("Imported clicks", countCell(link.ImportedClicks))
	}
	t.row("Version", strconv.Itoa(link.Version))
	return t.flush()
}

func linkHistory(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history CODE",
		Short:   "List who did what to a link, oldest first",
		Example: "  linkdesk link history spring",
		Args:    cobra.ExactArgs(1),
	}
	return withLink(env, cmd, func(r remote, path string) error {
		return answerAll(r, path+"/history", url.Values{}, func(events wire.List[wire.Event]) error {
			t := r.table("VERSION", "WHEN", "WHO", "EVENT", "DETAILS")
			for _, e := range events.Items {
				t.row(strconv.Itoa(e.Version), timeCell(&e.OccurredAt), string(e.Actor), e.Type, eventCell(e))
			}
			return t.flush()
		})
	})
}
