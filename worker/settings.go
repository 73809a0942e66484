package worker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/kelseyhightower/envconfig"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/scorer"
)

// Settings are the READLEVEL_ variables, which docs/settings.md describes. Each
// tag spells its variable out, since envconfig would else fall back to a bare
// name such as PREFIX.
type Settings struct {
	consumers.Config
	Broker

	HTTPAddr string `envconfig:"READLEVEL_HTTP_ADDR"`
	// HTTPTokens are the API's bearer tokens, each as tenant:token.
	HTTPTokens []string `envconfig:"READLEVEL_HTTP_TOKENS"`
	// Editor is nil where it is on with the embedded server and off otherwise.
	Editor      *bool    `envconfig:"READLEVEL_EDITOR"`
	EditorHosts []string `envconfig:"READLEVEL_EDITOR_HOSTS"`

	Device      scorer.Device `envconfig:"READLEVEL_DEVICE"`
	ModelDir    string        `envconfig:"READLEVEL_MODEL_DIR"`
	Runtime     string        `envconfig:"READLEVEL_ONNXRUNTIME"`
	BatchTokens int           `envconfig:"READLEVEL_BATCH_TOKENS"`
	Cores       int           `envconfig:"READLEVEL_CORES"`
	CacheBytes  int           `envconfig:"READLEVEL_CACHE_BYTES"`

	// Worker names this worker in its metrics and their subject.
	Worker    string     `envconfig:"READLEVEL_WORKER"`
	LogLevel  slog.Level `envconfig:"READLEVEL_LOG_LEVEL"`
	LogFormat string     `envconfig:"READLEVEL_LOG_FORMAT"`
}

// DefaultSettings returns the settings of an empty environment.
func DefaultSettings() *Settings {
	host, _ := os.Hostname() // Without one, the process id is enough.
	return &Settings{
		Config:    consumers.DefaultConfig(),
		Broker:    Broker{Listen: "127.0.0.1:4222", DataDir: userDataFolder()},
		HTTPAddr:  "127.0.0.1:8080",
		Device:    scorer.Auto,
		Cores:     runtime.GOMAXPROCS(0),
		Worker:    notInToken.ReplaceAllString(host, "-") + "-" + strconv.Itoa(os.Getpid()),
		LogFormat: "text",
	}
}

// LoadSettings reads and checks the environment. A variable that is empty counts
// as unset, since templates of deployments leave them so.
func LoadSettings() (*Settings, error) {
	for _, name := range Variables() {
		if os.Getenv(name) == "" {
			_ = os.Unsetenv(name) // It fails only for an invalid name.
		}
	}
	s := DefaultSettings()
	err := envconfig.Process("", s)
	if bad, ok := errors.AsType[*envconfig.ParseError](err); ok {
		return nil, fmt.Errorf("%s cannot be %q; it takes %s", bad.KeyName, bad.Value, form(bad.TypeName))
	}
	return s, cmp.Or(err, s.Validate())
}

// Variables lists the names of the settings.
func Variables() []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		if name := field.Tag.Get("envconfig"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// UnknownVariables lists what looks like a setting in the environment but is none.
// Kubernetes names the address of a Service called readlevel in the same way.
func UnknownVariables() []string {
	var unknown []string
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "READLEVEL_") && !slices.Contains(Variables(), name) && !serviceLink.MatchString(name) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

var (
	notInToken  = regexp.MustCompile(`[^A-Za-z0-9_-]`)
	serviceLink = regexp.MustCompile(`_(SERVICE_HOST|PORT)($|_)`)
)

func form(goType string) string {
	switch goType {
	case "time.Duration":
		return "a duration such as 30s or 12h"
	case "slog.Level":
		return "debug, info, warn or error"
	case "*bool", "bool":
		return "true or false"
	}
	return "a whole number with no unit"
}

// Validate names every setting that is out of bounds, and its bound.
func (s *Settings) Validate() error {
	errs := []error{s.Config.Validate(), s.checkBroker(), checkAddress("READLEVEL_HTTP_ADDR", s.HTTPAddr)}
	if _, err := s.tenants(); err != nil {
		errs = append(errs, err)
	}
	if err := s.Device.Validate(); err != nil {
		errs = append(errs, fmt.Errorf("READLEVEL_DEVICE: %w", err))
	}
	const mostBatchTokens = 1 << 20
	if s.BatchTokens < 0 || s.BatchTokens > mostBatchTokens {
		errs = append(errs, fmt.Errorf("READLEVEL_BATCH_TOKENS is %d; it must be from 0 to %d", s.BatchTokens, mostBatchTokens))
	}
	if s.Cores < 1 || s.Cores > 1024 {
		errs = append(errs, fmt.Errorf("READLEVEL_CORES is %d; it must be from 1 to 1024", s.Cores))
	}
	if s.CacheBytes < 0 {
		errs = append(errs, fmt.Errorf("READLEVEL_CACHE_BYTES is %d; it must be at least 0", s.CacheBytes))
	}
	if notInToken.MatchString(s.Worker) {
		errs = append(errs, fmt.Errorf("READLEVEL_WORKER is %q; it may hold only letters, digits, - and _", s.Worker))
	}
	if s.LogFormat != "text" && s.LogFormat != "json" {
		errs = append(errs, fmt.Errorf("READLEVEL_LOG_FORMAT is %q; it must be text or json", s.LogFormat))
	}
	return errors.Join(errs...)
}

func checkAddress(name, address string) error {
	if _, _, err := splitAddress(address); err != nil {
		return fmt.Errorf("%s is %q; it must be a host and a port, such as 127.0.0.1:8080", name, address)
	}
	return nil
}

func splitAddress(address string) (host string, port int, err error) {
	host, digits, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(digits, 10, 16)
	return host, int(number), cmp.Or(err, portErr)
}

// ScorerOptions returns the settings that bear on scoring.
func (s *Settings) ScorerOptions() scorer.Options {
	return scorer.Options{ModelDir: s.ModelDir, Device: s.Device, Runtime: s.Runtime, BatchTokens: s.BatchTokens, Cores: s.Cores, CacheBytes: s.CacheBytes}
}

// userDataFolder returns "" for a user without a home.
func userDataFolder() string {
	home, _ := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case xdg != "":
		return filepath.Join(xdg, "readlevel")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "readlevel")
	}
	return filepath.Join(home, ".local", "share", "readlevel")
}
