package localstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// claimDir creates dir and returns the account that Postgres must run under to use it: nil for our own,
// unless we are root, which Postgres refuses. Root keeps the directory's owner, or hands it to an ordinary user.
func claimDir(dir string) (*syscall.Credential, error) {
	if err := makePrivateDir(dir); err != nil || os.Geteuid() != 0 {
		return nil, err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok && owner.Uid != 0 {
		return &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}, nil
	}
	account, err := ordinaryAccount()
	if err != nil {
		return nil, err
	}
	// The whole tree, since a copy made by root belongs to root.
	return account, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(account.Uid), int(account.Gid))
	})
}

func ordinaryAccount() (*syscall.Credential, error) {
	found, err := user.Lookup("postgres")
	if err != nil {
		found, err = user.Lookup("nobody")
	}
	if err != nil {
		return nil, fmt.Errorf("root needs a `postgres` or `nobody` user to run Postgres as: %w", err)
	}
	uid, uidErr := strconv.Atoi(found.Uid)
	gid, gidErr := strconv.Atoi(found.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// writeFileAs replaces path with a file that only account can read. It follows no link left at path.
func writeFileAs(account *syscall.Credential, path, content string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if account != nil {
		err = errors.Join(err, file.Chown(int(account.Uid), int(account.Gid)))
	}
	return errors.Join(err, file.Close())
}
