package cli

import (
	"bytes"
	"io"
	"net/url"
	"sync/atomic"

	"github.com/spf13/cobra"
)

func exportCommand(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Download links as CSV",
		Long: "Download links as CSV: your own, unless --owner says otherwise.\n" +
			"A download that breaks off is an error, and leaves the file named by --output as it was.",
		Example: "  linkdesk export > links.csv\n  linkdesk export --owner all --status active --output live.csv",
		Args:    cobra.NoArgs,
	}
	filters := addLinkFilters(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the file to write, in place of standard output")
	return withRemote(env, cmd, func(r remote, _ []string) error {
		return writeTo(*output, env.Out, func(out io.Writer) error {
			if r.asJSON {
				cmd.SetOut(out)
				return answerAll(r, linksPath, filters.query(), r.showLinks)
			}
			return r.downloadLinks(filters.query(), out)
		})
	})
}

func (r remote) downloadLinks(query url.Values, out io.Writer) error {
	query.Set("format", "csv")
	request := get(linksPath, query)
	request.Slow = true
	var counter lineCounter
	defer r.showWork(&counter.lines)()
	return r.api.Download(r.cmd.Context(), request, "text/csv", io.MultiWriter(out, &counter))
}

type lineCounter struct{ lines atomic.Int64 }

func (c *lineCounter) Write(text []byte) (int, error) {
	c.lines.Add(int64(bytes.Count(text, []byte("\n"))))
	return len(text), nil
}
