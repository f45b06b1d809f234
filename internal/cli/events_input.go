package cli

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"linkdesk/eventstore"
)

// headFlag is a hash that was kept elsewhere. An empty one is an error, so that an unset shell variable cannot turn
// the check off.
type headFlag struct{ hash *eventstore.Hash }

func addHeadFlag(cmd *cobra.Command) *headFlag {
	var head headFlag
	cmd.Flags().Var(&head, "head", "a hash, kept elsewhere, that must be in the chain")
	return &head
}

func (f *headFlag) Set(text string) error {
	f.hash = new(eventstore.Hash)
	if f.hash.UnmarshalText([]byte(strings.TrimSpace(text))) != nil {
		return errors.New("a head is an event's hash, which is 64 hex digits")
	}
	return nil
}

func (f *headFlag) String() string {
	if f.hash == nil {
		return ""
	}
	return f.hash.String()
}

func (*headFlag) Type() string { return "hash" }

// exportFile counts what is read of an export. The size of a pipe is 0.
type exportFile struct {
	io.ReadCloser
	read, size int64
}

func openExport(env Environment, path string) (*exportFile, error) {
	if path == "-" {
		return &exportFile{ReadCloser: io.NopCloser(env.In)}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return &exportFile{ReadCloser: file, size: info.Size()}, err
}

func (f *exportFile) Read(into []byte) (int, error) {
	n, err := f.ReadCloser.Read(into)
	f.read += int64(n)
	return n, err
}

func (f *exportFile) report(bar *progress) { bar.set(f.read, max(f.read, f.size)) }
