package cli

import (
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"linkdesk/internal/client"
	"linkdesk/internal/wire"
)

const hostRequestsPath = "/v1/host-requests"

func hostRequest(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "request HOST --reason TEXT",
		Short:   "Ask the reviewers to approve a host",
		Example: "  linkdesk host request vendor.example --reason 'Webinar sign-up page'",
		Args:    cobra.ExactArgs(1),
	}
	reason := cmd.Flags().String("reason", "", "what the links are for")
	_ = cmd.MarkFlagRequired("reason") // fails only for a flag that does not exist
	return withRemote(env, cmd, func(r remote, args []string) error {
		request := withBody(http.MethodPost, hostRequestsPath, wire.RequestHost{Host: args[0], Reason: *reason})
		return answer(r, request, func(asked wire.HostRequest) error {
			return r.result("Requested " + string(asked.Host) + ". You can link to it once a reviewer approves it.")
		})
	})
}

func hostRequests(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "requests",
		Short:   "List the open requests for hosts",
		Example: "  linkdesk host requests",
		Args:    cobra.NoArgs,
	}
	return withRemote(env, cmd, func(r remote, _ []string) error {
		return answerAll(r, hostRequestsPath, url.Values{}, func(open wire.List[wire.HostRequest]) error {
			if len(open.Items) == 0 {
				r.note("No requests are open.")
				return nil
			}
			t := r.table("HOST", "REQUESTER", "REQUESTED", "REASON")
			for _, asked := range open.Items {
				t.row(string(asked.Host), string(asked.Requester), timeCell(&asked.RequestedAt), asked.Reason)
			}
			return t.flush()
		})
	})
}

func hostDecline(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "decline HOST",
		Short:   "Close the requests for a host without approving it",
		Example: "  linkdesk host decline vendor.example",
	}
	return withHost(env, cmd, hostRequestsPath, func(r remote, path string) error {
		return r.confirm(client.Request{Method: http.MethodDelete, Path: path}, "Declined.")
	})
}
