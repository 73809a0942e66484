// Package bundle reads models from their folders: a manifest, ONNX graphs,
// tables and a model card. Built-in bundles and users' load the same way.
//
// It may import schema, infer, onnx and decode.
package bundle

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

const manifestFile = "manifest.json"

// Bundle is one model's folder. Its methods are safe for concurrent use, and
// their errors name the file at fault.
type Bundle struct {
	Manifest
	// ID is the name and a hash of the content: "ar-barec@3f9c1a2e".
	ID string
	// BuiltIn is set for a bundle that is part of the binary.
	BuiltIn bool

	folder fs.FS
	where  string
	graphs map[string]func() (*infer.Graph, error)
	// placed is set by Warm.
	placed atomic.Pointer[placement]
}

type placement struct {
	device onnx.Device
	gpuErr error
}

// open reads the manifest in folder, which errors call where.
func open(folder fs.FS, where string, engine *infer.Engine) (*Bundle, error) {
	b := &Bundle{folder: folder, where: where, graphs: map[string]func() (*infer.Graph, error){}}
	data, err := b.read(manifestFile)
	if err != nil {
		return nil, err
	}
	if err := b.parse(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return nil, b.ManifestError(err)
	}
	canonical, err := json.Marshal(&b.Manifest, json.Deterministic(true))
	if err != nil {
		return nil, b.ManifestError(err)
	}
	b.ID = b.Name + "@" + checksum(canonical)[:8]
	for name, files := range b.Graphs {
		b.graphs[name] = sync.OnceValues(func() (*infer.Graph, error) { return b.load(engine, name, files) })
	}
	return b, nil
}

func (b *Bundle) parse(data []byte) error {
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &version); err != nil {
		return err
	}
	if version.Format != Format {
		return fmt.Errorf("the bundle has format %d, but this release reads format %d", version.Format, Format)
	}
	if err := json.Unmarshal(data, &b.Manifest, json.RejectUnknownMembers(true)); err != nil {
		return err
	}
	return b.check()
}

// Has reports whether the manifest lists a file.
func (b *Bundle) Has(name string) bool { return b.Files[name] != "" }

// ReadFile returns a file of the manifest once its checksum holds. A file whose
// name ends in .gz is returned unpacked.
func (b *Bundle) ReadFile(name string) ([]byte, error) {
	data, err := b.verified(name)
	if err != nil || path.Ext(name) != ".gz" {
		return data, err
	}
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(packed)
	}
	return data, b.FileError(name, err)
}

// ReadLines returns the lines of a file, as [Bundle.ReadFile] reads it.
func (b *Bundle) ReadLines(name string) ([]string, error) {
	data, err := b.ReadFile(name)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines, nil
}

// Graph returns a graph of the manifest. The first call loads it onto the
// device, where it stays until the engine closes.
func (b *Bundle) Graph(name string) (*infer.Graph, error) {
	load, ok := b.graphs[name]
	if !ok {
		return nil, b.ManifestError(fmt.Errorf("there is no graph named %q", name))
	}
	return load()
}

// Verify checks every file against the manifest.
func (b *Bundle) Verify() error {
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		if _, err := b.verified(name); err != nil {
			return err
		}
	}
	return nil
}

// Warm verifies the bundle, then loads and runs each of its graphs.
func (b *Bundle) Warm() error {
	if err := b.Verify(); err != nil {
		return err
	}
	placed := &placement{device: onnx.CPU}
	for _, name := range slices.Sorted(maps.Keys(b.Graphs)) {
		loaded, err := b.Graph(name)
		if err != nil {
			return err
		}
		if err := loaded.Warm(); err != nil {
			return b.ShapeError(name, err)
		}
		if loaded.Device.IsGPU() {
			placed.device = loaded.Device
		}
		placed.gpuErr = cmp.Or(placed.gpuErr, loaded.GPUError)
	}
	b.placed.Store(placed)
	return nil
}

// Device returns the GPU if any of the bundle's graphs runs there, and else the
// CPU. It is empty until [Bundle.Warm] has succeeded. The error says why a graph
// is on the CPU, if it failed on a GPU under "auto".
func (b *Bundle) Device() (onnx.Device, error) {
	placed := cmp.Or(b.placed.Load(), &placement{})
	return placed.device, placed.gpuErr
}

// ShapeError names the file of a graph that fails on the input which the
// manifest describes.
func (b *Bundle) ShapeError(name string, err error) error {
	return b.FileError(b.Graphs[name].File, fmt.Errorf("the graph does not run as manifest.json describes it: %w", err))
}

// CopyTo writes the bundle's files into a folder that does not hold them yet.
func (b *Bundle) CopyTo(folder string) error { return os.CopyFS(folder, b.folder) }

// Size returns the bytes that the bundle's files take.
func (b *Bundle) Size() int64 {
	var size int64
	for name := range b.Files {
		if info, err := fs.Stat(b.folder, name); err == nil {
			size += info.Size()
		}
	}
	return size
}

// FileError puts the path of one of the bundle's files before err. It returns nil for nil.
func (b *Bundle) FileError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path.Join(b.where, name), err)
}

// ManifestError is FileError for the manifest.
func (b *Bundle) ManifestError(err error) error { return b.FileError(manifestFile, err) }

func (b *Bundle) load(engine *infer.Engine, name string, files GraphFiles) (*infer.Graph, error) {
	var read string // the file that the engine has last been given
	loaded, err := engine.Load(b.Name+"/"+name, files.Shape, func(device onnx.Device) ([]byte, error) {
		file := files.File
		if device.IsGPU() {
			file = cmp.Or(files.CUDA, file)
		}
		data, err := b.ReadFile(file)
		if read = ""; err == nil {
			read = file
		}
		return data, err
	})
	if read != "" {
		err = b.FileError(read, err)
	}
	return loaded, err
}

func (b *Bundle) verified(name string) ([]byte, error) {
	if !b.Has(name) {
		return nil, b.ManifestError(fmt.Errorf(`%q is needed but is not among its "files"`, name))
	}
	data, err := b.read(name)
	if err == nil && checksum(data) != b.Files[name] {
		return nil, b.FileError(name, errors.New("the file does not match its checksum in manifest.json; copy or export the bundle again"))
	}
	return data, err
}

func (b *Bundle) read(name string) ([]byte, error) {
	data, err := fs.ReadFile(b.folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("the file is missing; copy or export the bundle again")
	}
	return data, b.FileError(name, err)
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
