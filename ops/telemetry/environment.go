package telemetry

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/otel"
)

// choices lists the variables whose values are names, with the names that they take.
// Without a list, the SDK reports an unknown name itself.
func choices() map[string][]string {
	names := map[string][]string{
		"OTEL_TRACES_EXPORTER":  {"otlp", "console", "none"},
		"OTEL_METRICS_EXPORTER": {"otlp", "console", "prometheus", "none"},
		"OTEL_SDK_DISABLED":     {"true", "false"},
		"OTEL_PROPAGATORS":      nil, "OTEL_TRACES_SAMPLER": nil, "OTEL_METRICS_EXEMPLAR_FILTER": nil, "OTEL_METRICS_PRODUCERS": nil,
	}
	for _, signal := range []string{"", "TRACES_", "METRICS_"} {
		names["OTEL_EXPORTER_OTLP_"+signal+"PROTOCOL"] = []string{"grpc", "http/protobuf"}
		names["OTEL_EXPORTER_OTLP_"+signal+"COMPRESSION"] = []string{"gzip", "none"}
	}
	return names
}

// cleanEnvironment does what the specification asks and the Go SDK does not: it reads
// names in any case, and ignores an unknown one with a warning. The SDK takes its
// settings only from the environment, so that is where the cleaned values go.
func cleanEnvironment() {
	all := choices()
	for _, variable := range slices.Sorted(maps.Keys(all)) {
		var kept []string
		isList := strings.HasSuffix(variable, "_EXPORTER") || all[variable] == nil
		for name := range strings.SplitSeq(strings.ToLower(os.Getenv(variable)), ",") {
			switch name = strings.TrimSpace(name); {
			case name == "" || slices.Contains(kept, name):
			case all[variable] != nil && !slices.Contains(all[variable], name), !isList && len(kept) > 0:
				otel.Handle(fmt.Errorf("ignoring %.40q in %s, which takes %s", name, variable, strings.Join(all[variable], ", ")))
			default:
				kept = append(kept, name)
			}
		}
		setVariable(variable, strings.Join(kept, ","))
	}
}

func setVariable(name, value string) {
	// These fail only for an invalid name.
	if value == "" {
		_ = os.Unsetenv(name)
	} else {
		_ = os.Setenv(name, value)
	}
}

// exporters creates each exporter that the environment names for a signal, and skips
// with a warning one that cannot be created. With none named, an OTLP endpoint
// implies "otlp". The autoexport package reads one name, so it is shown one at a time.
func exporters[T any](signal string, create func() (T, error)) (all []T) {
	variable := "OTEL_" + signal + "_EXPORTER"
	list := os.Getenv(variable)
	defer setVariable(variable, list)
	if list == "" && os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_ENDPOINT") != "" {
		list = "otlp"
	}
	for name := range strings.SplitSeq(list, ",") {
		if name == "" || name == "none" {
			continue
		}
		setVariable(variable, name)
		if exporter, err := create(); err != nil {
			otel.Handle(fmt.Errorf("ignoring the exporter %q of %s: %w", name, variable, err))
		} else {
			all = append(all, exporter)
		}
	}
	return all
}
