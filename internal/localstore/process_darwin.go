package localstore

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// signalWhenOrphaned can do nothing on macOS: an orphan runs until the next start on its directory stops it.
func signalWhenOrphaned(*syscall.SysProcAttr, syscall.Signal) {}

// inheritedDirPath is the plain path, since macOS cannot look a name up through a file descriptor's path.
func inheritedDirPath(dir string) string { return dir }

// inspect reports false for a process that has exited, reaped or not.
func inspect(pid int) (processStatus, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return processStatus{}, false
	}
	return statusOf(info)
}

func listProcesses() ([]processStatus, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var all []processStatus
	for i := range infos {
		if status, ok := statusOf(&infos[i]); ok {
			all = append(all, status)
		}
	}
	return all, nil
}

func statusOf(info *unix.KinfoProc) (processStatus, bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	started := fmt.Sprintf("%d.%06d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec)
	found := process{pid: int(info.Proc.P_pid), started: started}
	return processStatus{process: found, parent: int(info.Eproc.Ppid)}, info.Proc.P_stat != zombie
}
