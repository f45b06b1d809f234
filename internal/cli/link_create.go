package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"linkdesk/domain"
	"linkdesk/internal/wire"
)

// termFlags are what both create and edit can set.
type termFlags struct {
	title, starts, expires string
	tags                   []string
}

func addTermFlags(cmd *cobra.Command) *termFlags {
	const when = ": an RFC 3339 time, or a duration from now such as 720h"
	var terms termFlags
	cmd.Flags().StringVar(&terms.title, "title", "", "a name to find the link by")
	cmd.Flags().StringSliceVar(&terms.tags, "tag", nil, "a tag; repeat it, or separate tags with commas")
	cmd.Flags().StringVar(&terms.starts, "starts", "", "when the link begins to work"+when)
	cmd.Flags().StringVar(&terms.expires, "expires", "", "when the link stops working"+when)
	return &terms
}

func linkCreate(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create URL",
		Short: "Make a short link, and print its URL",
		Example: "  linkdesk link create https://example.com/spring\n" +
			"  linkdesk link create https://example.com/spring --alias spring --tag mail --expires 720h",
		Args: cobra.ExactArgs(1),
	}
	terms := addTermFlags(cmd)
	alias := cmd.Flags().String("alias", "", "a code of your choice: 4 to 32 letters, digits and hyphens")
	redirect := cmd.Flags().Int("redirect-type", http.StatusFound, "302, or 301 where the operator allows it")
	offer(cmd, "redirect-type", "302", "301")
	key := cmd.Flags().String("idempotency-key", "",
		"makes a second run give the first run's link; use it with times, not durations")
	return withRemote(env, cmd, func(r remote, args []string) error {
		request := withBody(http.MethodPost, linksPath, wire.CreateLink{
			Destination: &args[0], Alias: ifGiven(cmd, "alias", *alias).Pointer(), Title: terms.title, Tags: terms.tags,
			StartsAt: moment(terms.starts), ExpiresAt: moment(terms.expires),
			RedirectType: ifGiven(cmd, "redirect-type", domain.RedirectType(*redirect)).Pointer(),
		})
		if cmd.Flags().Changed("idempotency-key") {
			request.Header = http.Header{"Idempotency-Key": {*key}}
		}
		return answer(r, request, func(link wire.Link) error { return r.result(link.ShortURL) })
	})
}
