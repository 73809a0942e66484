package onnx

import (
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// The bits of the CUDA provider's "sdpa_kernel" option that are turned on. The one
// for cuDNN's attention is not, since that makes a new plan for each shape of batch.
const (
	flashAttention     = 1
	efficientAttention = 2
	unfusedAttention   = 16
)

// useCUDA makes a session run on a GPU. With oneStream its runs must not overlap.
func useCUDA(options *ort.SessionOptions, device Device, oneStream bool) error {
	_, number, _ := strings.Cut(string(device), ":")
	settings := map[string]string{
		"device_id":   number,
		"sdpa_kernel": strconv.Itoa(flashAttention | efficientAttention | unfusedAttention),
		// The default search for a convolution's algorithm runs anew for each shape,
		// and may choose one with a workspace of any size.
		"cudnn_conv_algo_search":       "HEURISTIC",
		"cudnn_conv_use_max_workspace": "0",
	}
	if oneStream {
		settings["use_ep_level_unified_stream"] = "1"
	}
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer cuda.Destroy() //nolint:errcheck // It fails only for options that were never made.
	if err := cuda.Update(settings); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}
