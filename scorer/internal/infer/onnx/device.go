package onnx

import (
	"fmt"
	"regexp"
	"strings"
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

var devicePattern = regexp.MustCompile(`^(|auto|cpu|cuda|cuda:\d{1,3})$`)

// Validate reports a device that is not of the four forms.
func (d Device) Validate() error {
	if !devicePattern.MatchString(string(d)) {
		return fmt.Errorf("%q is not a device; use auto, cpu, cuda or cuda:N", d)
	}
	return nil
}

// IsGPU reports whether the device is a CUDA one.
func (d Device) IsGPU() bool { return strings.HasPrefix(string(d), string(CUDA)) }

// Choice is the device that was chosen.
type Choice struct {
	// Device is "cpu" or "cuda:N".
	Device Device
	// NoGPU says why "auto" fell back to the CPU.
	NoGPU error
}

// Choose loads ONNX Runtime, from library unless that is empty, and settles on a
// device. A GPU counts only once a graph has run on it. If one was asked for by
// name and does not work, Choose says why; it never falls back.
func Choose(wanted Device, library string) (Choice, error) {
	if err := wanted.Validate(); err != nil {
		return Choice{}, err
	}
	if err := start(library, wanted != CPU); err != nil {
		return Choice{}, err
	}
	if wanted == CPU {
		return Choice{Device: CPU}, nil
	}
	gpu := CUDA + ":0"
	if wanted.IsGPU() && wanted != CUDA {
		gpu = wanted
	}
	err := probe(gpu)
	switch {
	case err == nil:
		return Choice{Device: gpu}, nil
	case wanted.IsGPU():
		return Choice{}, fmt.Errorf("device %s is not usable: %w; it needs the GPU build of ONNX Runtime (`readlevel setup --gpu`), "+
			"an NVIDIA driver, CUDA and cuDNN, or else set READLEVEL_DEVICE=cpu", wanted, err)
	}
	return Choice{Device: CPU, NoGPU: err}, nil
}

func probe(device Device) error {
	session, err := NewSession(EchoGraph(), device, []string{"ids"})
	if err != nil {
		return err
	}
	defer session.Close()
	shape := []int64{1, 1, 1}
	return session.Run(Tensor[int32]{shape, []int32{1}}, Tensor[float32]{}, Tensor[float32]{shape, []float32{0}})
}
