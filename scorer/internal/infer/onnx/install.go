package onnx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Install puts ONNX Runtime's libraries and notices into folder. They come from
// Microsoft's wheel, which pip fetches with the user's own index and proxy
// settings. Install does nothing if the libraries are there.
func Install(ctx context.Context, folder string, gpu bool) error {
	library := filepath.Join(folder, libraryName())
	if exists(library) && (!gpu || exists(filepath.Join(folder, cudaProvider))) {
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(folder, ".download")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	wheel, err := download(ctx, staging, gpu)
	if err != nil {
		return err
	}
	names, err := unpack(wheel, staging)
	if err != nil {
		return fmt.Errorf("cannot unpack %s: %w", filepath.Base(wheel), err)
	}
	// The main library goes last, so that an interrupted install is done again.
	for _, name := range append(names, libraryName()) {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

func download(ctx context.Context, folder string, gpu bool) (string, error) {
	pip, err := findPip()
	if err != nil {
		return "", err
	}
	requirement := "onnxruntime==" + Version
	if gpu {
		requirement = "onnxruntime-gpu==" + Version
	}
	// The libraries are the same in every wheel, so the user's Python may be any.
	pip = append(pip, "download", "--quiet", "--no-deps", "--only-binary=:all:", "--python-version=3.12", "--dest", folder, requirement)
	if output, err := exec.CommandContext(ctx, pip[0], pip[1:]...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("pip cannot download %s: %w\n%s", requirement, err, output)
	}
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		return "", errors.Join(fmt.Errorf("pip left no wheel for %s", requirement), err)
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

func findPip() ([]string, error) {
	for _, command := range [][]string{{"pip3"}, {"pip"}, {"python3", "-m", "pip"}} {
		if _, err := exec.LookPath(command[0]); err == nil {
			return command, nil
		}
	}
	return nil, fmt.Errorf("pip is needed to fetch ONNX Runtime; install it, or name a %s library in READLEVEL_ONNXRUNTIME", Version)
}

// unpack copies the libraries and notices out of a wheel, and returns the names
// of all but the main library.
func unpack(wheel, folder string) ([]string, error) {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		name := path.Base(file.Name)
		switch {
		case strings.HasPrefix(name, "libonnxruntime."):
			name = libraryName()
		case name == cudaProvider, name == "libonnxruntime_providers_shared.so":
			names = append(names, name)
		case file.Name == "onnxruntime/LICENSE", file.Name == "onnxruntime/ThirdPartyNotices.txt":
			name = "onnxruntime-" + name
			names = append(names, name)
		default:
			continue
		}
		if err := extract(file, filepath.Join(folder, name)); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func extract(file *zip.File, destination string) error {
	source, err := file.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.Create(destination)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
