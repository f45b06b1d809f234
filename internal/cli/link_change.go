package cli

import (
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"linkdesk/internal/client"
	"linkdesk/internal/wire"
)

func linkEdit(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit CODE",
		Short: "Change a link's destination, title, tags or times",
		Long: "Change a link's destination, title, tags or times.\n" +
			"What you leave out is kept, an empty value clears, and --tag replaces all the tags.",
		Example: "  linkdesk link edit spring --destination https://example.com/summer\n" +
			"  linkdesk link edit spring --expires '' --version 2",
		Args: cobra.ExactArgs(1),
	}
	terms := addTermFlags(cmd)
	destination := cmd.Flags().String("destination", "", "where the link leads")
	version := cmd.Flags().Int("version", 0, "refuse unless the link is at this version; by default the current one")
	cmd.MarkFlagsOneRequired("destination", "title", "tag", "starts", "expires")
	return withLink(env, cmd, func(r remote, path string) error {
		if !cmd.Flags().Changed("version") {
			current, err := fetch[wire.Link](r, get(path, nil))
			if err != nil {
				return err
			}
			*version = current.Version
		}
		request := withBody(http.MethodPatch, path, wire.EditLink{
			Destination: ifGiven(cmd, "destination", destination),
			Title:       ifGiven(cmd, "title", terms.title),
			Tags:        ifGiven(cmd, "tag", terms.tags),
			StartsAt:    ifGiven(cmd, "starts", moment(terms.starts)),
			ExpiresAt:   ifGiven(cmd, "expires", moment(terms.expires)),
		})
		request.Header = http.Header{"If-Match": {`"` + strconv.Itoa(*version) + `"`}}
		return answer(r, request, r.showLink)
	})
}

func linkDisable(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "disable CODE",
		Short:   "Stop a link from redirecting",
		Example: "  linkdesk link disable spring --reason 'The offer has ended'",
		Args:    cobra.ExactArgs(1),
	}
	reason := cmd.Flags().String("reason", "", "why, for the link's history")
	return withLink(env, cmd, func(r remote, path string) error {
		return r.confirm(withBody(http.MethodPost, path+"/disable", wire.Reason{Reason: *reason}), "Disabled.")
	})
}

func linkEnable(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "enable CODE",
		Short:   "Undo a disable, if the destination is still allowed",
		Example: "  linkdesk link enable spring",
		Args:    cobra.ExactArgs(1),
	}
	return withLink(env, cmd, func(r remote, path string) error {
		return r.confirm(client.Request{Method: http.MethodPost, Path: path + "/enable"}, "Enabled.")
	})
}

func linkTransfer(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "transfer CODE OWNER",
		Short:   "Hand a link to someone who has signed in or has a key",
		Example: "  linkdesk link transfer spring newsletter",
		Args:    cobra.ExactArgs(2),
	}
	return withLink(env, cmd, func(r remote, path string) error {
		owner := cmd.Flags().Arg(1)
		return r.confirm(withBody(http.MethodPost, path+"/transfer", wire.Transfer{Owner: owner}),
			"Transferred to "+owner+".")
	})
}
