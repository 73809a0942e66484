package testbed

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// ErrNoDisk says that this system does not let a user mount a file system.
var ErrNoDisk = errors.New("a small disk needs Linux with user namespaces, and unshare")

// Disk is a small file system in memory, which can be filled. It is mounted in the
// private namespace of a process that does nothing else, and goes when that ends.
type Disk struct {
	// Folder is the disk's root.
	Folder string

	bytes   int64
	sizes   io.WriteCloser
	answers *bufio.Reader
	mounter *exec.Cmd
}

// NewDisk mounts a disk of that size until [Env.Close].
func (e *Env) NewDisk(bytes int64) (*Disk, error) {
	folder, err := os.MkdirTemp(e.Folder, "disk")
	if err != nil {
		return nil, err
	}
	const script = `mount -t tmpfs none "$0" && while read -r size; do mount -o "remount,size=$size" "$0"; echo $?; done`
	d := &Disk{bytes: bytes, mounter: exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder)}
	sizes, inErr := d.mounter.StdinPipe()
	answers, outErr := d.mounter.StdoutPipe()
	if err := errors.Join(inErr, outErr, d.mounter.Start()); err != nil {
		return nil, errors.Join(ErrNoDisk, err)
	}
	d.sizes, d.answers = sizes, bufio.NewReader(answers)
	d.Folder = filepath.Join("/proc", fmt.Sprint(d.mounter.Process.Pid), "root", folder)
	e.mu.Lock()
	e.disks = append(e.disks, d)
	e.mu.Unlock()
	if err := d.resize(bytes); err != nil {
		return nil, errors.Join(ErrNoDisk, err)
	}
	return d, nil
}

func (d *Disk) resize(bytes int64) error {
	if _, err := fmt.Fprintln(d.sizes, bytes); err != nil {
		return err
	}
	if status, err := d.answers.ReadString('\n'); status != "0\n" {
		return errors.Join(fmt.Errorf("cannot resize the disk: mount ended with %q", status), err)
	}
	return nil
}

// Fill leaves the disk without a free byte until free is called. It shrinks the disk
// first, so that filling it takes little memory.
func (d *Disk) Fill() (free func() error, err error) {
	var state syscall.Statfs_t
	if err := syscall.Statfs(d.Folder, &state); err != nil {
		return nil, err
	}
	if err := d.resize(int64(state.Blocks-state.Bfree)*int64(state.Bsize) + 16<<20); err != nil { //nolint:unconvert // The types differ by system.
		return nil, err
	}
	filler, err := os.Create(filepath.Join(d.Folder, "filler"))
	if err != nil {
		return nil, err
	}
	defer filler.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = filler.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		return nil, err
	}
	return func() error { return errors.Join(os.Remove(filler.Name()), d.resize(d.bytes)) }, nil
}

func (d *Disk) unmount() {
	_ = d.sizes.Close()
	_ = d.mounter.Wait() // It has said by now if it failed.
}
