package scorer

import (
	"github.com/readlevel/readlevel/schema"
)

// Model describes a bundle.
type Model struct {
	Name string `json:"name"`
	// ID is the name and content hash, as results give it.
	ID       string `json:"id"`
	Language string `json:"language"`
	Purpose  string `json:"purpose"`
	// Scale is nil for a bundle that only serves a language's analysis.
	Scale *schema.Scale `json:"scale,omitzero"`
	// Default is set for the bundle that levels its language unless a document
	// names another.
	Default bool  `json:"default"`
	BuiltIn bool  `json:"built_in"`
	Bytes   int64 `json:"bytes"`
	// Device is where the bundle runs, once [Scorer.Warm] has loaded it.
	Device Device `json:"device,omitzero"`
	// GPUError says why the bundle runs on the CPU, if it failed on a GPU under "auto".
	GPUError string `json:"gpu_error,omitzero"`
}

// Models lists the bundles by name.
func (s *Scorer) Models() []Model {
	var models []Model
	for _, b := range s.models.All() {
		m := Model{
			Name: b.Name, ID: b.ID, Language: b.Language, Purpose: b.Purpose,
			Default: s.models.Default(b.Language) == b, BuiltIn: b.BuiltIn, Bytes: b.Size(),
		}
		device, gpuErr := b.Device()
		if m.Device = Device(device); gpuErr != nil {
			m.GPUError = gpuErr.Error()
		}
		if b.Levels != nil {
			m.Scale = &b.Levels.Scale
		}
		models = append(models, m)
	}
	return models
}

// Scale returns the scale of the level bundle with a name or ID, or nil.
func (s *Scorer) Scale(model string) *schema.Scale {
	if b, _ := s.models.Named(model); b != nil {
		return &b.Levels.Scale
	}
	return nil
}

// CopyBundle writes a bundle's files into a new folder. The name is a bundle's, or a
// language's code for the bundle that levels it by default.
func (s *Scorer) CopyBundle(name, folder string) (err error) {
	b := s.models.Default(name)
	if b == nil {
		if b, err = s.models.Open(name); err != nil {
			return err
		}
	}
	return b.CopyTo(folder)
}
