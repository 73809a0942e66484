package scorer

import (
	"context"
	"fmt"

	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
)

// Device says where graphs should run: "auto", "cpu", "cuda" or "cuda:N". The
// empty device is "auto".
type Device string

// The devices that need no number.
const (
	Auto Device = "auto"
	CPU  Device = "cpu"
	CUDA Device = "cuda"
)

// Validate reports a device that has none of the four forms.
func (d Device) Validate() error { return onnx.Device(d).Validate() }

// IsGPU reports whether the device is a CUDA one.
func (d Device) IsGPU() bool { return onnx.Device(d).IsGPU() }

// DeviceChoice is the device that a scorer has settled on.
type DeviceChoice struct {
	// Device is "cpu" or "cuda:N".
	Device Device
	// NoGPU says why "auto" fell back to the CPU.
	NoGPU error
}

// Device loads ONNX Runtime and returns where graphs run, or why they cannot. Under
// "auto" single bundles may still run on the CPU, as [Scorer.Models] shows.
func (s *Scorer) Device() (DeviceChoice, error) {
	choice, err := s.engine.Device()
	return DeviceChoice{Device(choice.Device), choice.NoGPU}, err
}

// RuntimeVersion is the release of ONNX Runtime that [InstallRuntime] fetches.
const RuntimeVersion = onnx.Version

// InstallRuntime fetches the CPU or the GPU build of ONNX Runtime with pip, unless it is
// there already. It installs into folder, or for "" into the user's cache, and returns where.
func InstallRuntime(ctx context.Context, folder string, gpu bool) (string, error) {
	if folder == "" {
		var err error
		if folder, err = onnx.CacheFolder(gpu); err != nil {
			return "", fmt.Errorf("%w; name a folder to install into", err)
		}
	}
	return folder, onnx.Install(ctx, folder, gpu)
}
