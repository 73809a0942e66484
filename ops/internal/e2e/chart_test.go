package e2e

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/nats-io/nkeys"
)

const chart = "../charts/readlevel"

// manifest has the fields that the tests read, of every kind that the chart makes.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct {
		Replicas       *int
		Template       struct{ Spec pod }
		ScaleTargetRef struct{ Name string } `yaml:"scaleTargetRef"`
		Triggers       []struct{ Metadata map[string]string }
	}
}

type pod struct {
	Grace      int `yaml:"terminationGracePeriodSeconds"`
	Containers []container
	Volumes    []struct{ Name string }
}

type container struct {
	Image string
	Env   []struct {
		Name, Value string
		From        struct {
			Secret struct{ Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Ports []struct {
		Number int `yaml:"containerPort"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type probe struct {
	Get struct{ Path string } `yaml:"httpGet"`
}

// render lints and renders the chart with one of its ci files, or with its defaults.
func render(t *testing.T, values string) (all []manifest) {
	t.Helper()
	var flags []string
	if values != "default" {
		flags = []string{"--values", filepath.Join(chart, "ci", values+"-values.yaml")}
	}
	output(t, command(t, "helm", append([]string{"lint", "--strict", chart}, flags...)...))
	decoder := yaml.NewDecoder(bytes.NewReader(output(t, command(t, "helm", append([]string{"template", "readlevel", chart}, flags...)...))))
	for {
		var next manifest
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return all
		}
		check(t, err)
		all = append(all, next)
	}
}

func find(all []manifest, kind, name string) (manifest, bool) {
	for _, m := range all {
		if m.Kind == kind && m.Metadata.Name == name {
			return m, true
		}
	}
	return manifest{}, false
}

func TestChartRendersWhatItsValuesAskFor(t *testing.T) {
	for values, want := range map[string]string{
		"default":    "Deployment PodDisruptionBudget Service; readlevel:0.1.0",
		"gpu":        "Deployment Service; readlevel:0.1.0-cuda",
		"production": "Deployment Deployment Ingress PodDisruptionBudget PodDisruptionBudget ScaledObject ScaledObject Service ServiceMonitor; registry.example/readlevel:1.2.3 registry.example/readlevel:1.2.3-cuda",
	} {
		all := render(t, values)
		var kinds, images []string
		for _, m := range all {
			kinds = append(kinds, m.Kind)
			if m.Kind != "Deployment" {
				continue
			}
			if scaler, scaled := find(all, "ScaledObject", m.Metadata.Name); scaled != (m.Spec.Replicas == nil) || scaled && scaler.Spec.ScaleTargetRef.Name != m.Metadata.Name {
				t.Errorf("%s: either KEDA or the chart must set the replicas of %s", values, m.Metadata.Name)
			}
			worker := m.Spec.Template.Spec.Containers[0]
			images = append(images, worker.Image)
			for _, variable := range worker.Env {
				checkSetting(t, variable.Name)
			}
			for i, mount := range worker.Mounts {
				if volume := m.Spec.Template.Spec.Volumes[i].Name; volume != mount.Name {
					t.Errorf("%s: the mount %s has the volume %s", values, mount.Name, volume)
				}
			}
		}
		slices.Sort(kinds)
		if got := strings.Join(kinds, " ") + "; " + strings.Join(images, " "); got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestChartKeepsGoUnderTheMemoryLimit(t *testing.T) {
	for value, want := range map[string]string{
		"pools.cpu.resources.limits.memory=1.5Gi":           "1228MiB",
		"pools.cpu.resources.limits.memory=500M":            "381MiB",
		"pools.cpu.resources.limits.memory=2147483648":      "1638MiB",
		"pools.cpu.resources.limits=null":                   "",
		"settings.GOMEMLIMIT=1GiB":                          "1GiB",
		"extraEnv[0].name=GOMEMLIMIT,extraEnv[0].value=off": "off",
	} {
		var deployment manifest
		check(t, yaml.Unmarshal(output(t, command(t, "helm", "template", chart, "--show-only", "templates/deployments.yaml", "--set", value)), &deployment))
		got := ""
		for _, variable := range deployment.Spec.Template.Spec.Containers[0].Env {
			if variable.Name == "GOMEMLIMIT" {
				got += variable.Value
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestChartRefusesBadValuesByName(t *testing.T) {
	for value, want := range map[string]string{
		"pools.cpu.replica=3":                   "replica",
		"pools.cpu.device=tpu":                  "device",
		"prefix=a.b":                            "prefix",
		"pools.cpu.enabled=false":               "enable a pool",
		"pools.cpu.autoscaling.minReplicas=11":  "above its maxReplicas",
		"nats.auth.method=token":                "nats.auth.secretName",
		"nats.url=nats://me:secret@nats":        "nats.url holds credentials",
		"settings.READLEVEL_NATS_TOKEN=secret":  "use nats.auth",
		"settings.READLEVEL_DRAIN_TIMEOUT=120s": "is set by the chart",
	} {
		printed, err := command(t, "helm", "template", chart, "--set", value).CombinedOutput()
		if err == nil || !strings.Contains(string(printed), want) {
			t.Errorf("%s: got %v and %.200s, want a refusal with %q", value, err, printed, want)
		}
	}
}

// environment does for a container what the kubelet would: it resolves secrets, and
// puts the volumes, here under root. The two addresses are left to the testbed.
func (c container) environment(t *testing.T, root string, secrets map[string]string) (env []string) {
	t.Helper()
	for _, mount := range c.Mounts {
		check(t, os.MkdirAll(filepath.Join(root, mount.Path, "lost+found"), 0o700))
		if mount.Name == "auth" {
			check(t, os.WriteFile(filepath.Join(root, mount.Path, "user.nk"), []byte(secrets["user.nk"]), 0o600))
		}
	}
	for _, variable := range c.Env {
		value := cmp.Or(variable.Value, secrets[variable.From.Secret.Key])
		if filepath.IsAbs(value) {
			value = filepath.Join(root, value)
		}
		if variable.Name != "READLEVEL_HTTP_ADDR" {
			env = append(env, variable.Name+"="+value)
		} else if want := fmt.Sprint(":", c.Ports[0].Number); value != want {
			t.Errorf("the worker listens on %s and its port is %s", value, want)
		}
	}
	return env
}

func TestRenderedEnvironmentStartsAWorker(t *testing.T) {
	user, err := nkeys.CreateUser()
	check(t, err)
	seed, seedErr := user.Seed()
	public, publicErr := user.PublicKey()
	check(t, errors.Join(seedErr, publicErr))
	secrets := map[string]string{"token": "t0ken", "user": "worker", "password": "passw0rd", "user.nk": string(seed), "tokens": "acme:0123456789abcdef"}

	for values, authorization := range map[string]string{
		"default":    "",
		"production": "token: t0ken",
		"password":   "user: worker, password: passw0rd",
		"nkey":       "users: [{nkey: " + public + "}]",
	} {
		t.Run(values, func(t *testing.T) {
			all, bed := render(t, values), newTestbed(t)
			config := filepath.Join(bed.Folder, "nats.conf")
			check(t, os.WriteFile(config, []byte("authorization {"+authorization+"}"), 0o600))
			server, err := bed.StartServer(t.Context(), "--config", config)
			check(t, err)

			deployment, _ := find(all, "Deployment", "readlevel-cpu")
			container := deployment.Spec.Template.Spec.Containers[0]
			env := append(container.environment(t, bed.Folder, secrets), "READLEVEL_NATS_URL="+server.URL)
			worker, err := bed.StartWorker(t.Context(), env...)
			check(t, err)
			for _, probe := range []probe{container.Liveness, container.Readiness} {
				_, err := worker.Get(t.Context(), probe.Get.Path)
				check(t, err)
			}
			if _, err := worker.Get(t.Context(), "/"); (err == nil) != (values == "production") {
				t.Errorf("the editor answers with %v", err)
			}
			if _, err := worker.Get(t.Context(), "/v1/models"); (err != nil) != (values == "production") {
				t.Errorf("the API answers a call on loopback that has no token with %v", err)
			}
			if drain := fmt.Sprintf("READLEVEL_DRAIN_TIMEOUT=%ds", deployment.Spec.Template.Spec.Grace-20); !slices.Contains(env, drain) {
				t.Errorf("the grace period does not fit the drain in %q", env)
			}
			output(t, bed.Command(t.Context(), env, "submit", "--wait", "../docs/samples/ar-1-kitten.txt"))

			if scaler, scaled := find(all, "ScaledObject", "readlevel-cpu"); scaled {
				trigger := scaler.Spec.Triggers[0].Metadata
				page, err := server.Get(t.Context(), "/jsz?consumers=true&acc="+url.QueryEscape(trigger["account"]))
				check(t, err)
				if watched := fmt.Sprintf(`"stream_name":%q,"name":%q`, trigger["stream"], trigger["consumer"]); !strings.Contains(strings.Join(strings.Fields(page), ""), watched) {
					t.Errorf("KEDA would not find %s in %s", watched, page)
				}
			}
			check(t, worker.Stop())
		})
	}
}

// The NATS chart is not at hand, so this lays its values' files out as a pod would have them.
func TestTheNATSChartsValuesGiveEachTenantAUserOfItsOwn(t *testing.T) {
	var values struct {
		Config struct {
			Merge map[string]string
		}
		Container struct {
			Env   map[string]any
			Patch []struct {
				Value struct {
					Path string `yaml:"mountPath"`
				}
			}
		}
	}
	readYAML(t, "nats/helm-values.yaml", &values)
	bed := newTestbed(t)
	config := filepath.Join(bed.Folder, "etc/nats-config/nats.conf")
	check(t, os.CopyFS(filepath.Join(bed.Folder, values.Container.Patch[0].Value.Path), os.DirFS("nats")))
	check(t, os.MkdirAll(filepath.Dir(config), 0o700))
	check(t, os.WriteFile(config, []byte("include "+values.Config.Merge["$include"]+";"), 0o600))
	for variable := range values.Container.Env {
		t.Setenv(variable, "p"+variable)
	}
	server := must(bed.StartServer(t.Context(), "--config", config))(t)
	login := func(user string) []string {
		return []string{"READLEVEL_NATS_URL=" + server.URL, "READLEVEL_NATS_USER=" + user, "READLEVEL_NATS_PASSWORD=p" + strings.ToUpper(user) + "_PASSWORD"}
	}
	must(bed.StartWorker(t.Context(), login("worker")...))(t)
	const sample = "../docs/samples/ar-1-kitten.txt"
	output(t, bed.Command(t.Context(), login("worker"), "submit", "--wait", sample)) // As the chart's notes do.
	output(t, bed.Command(t.Context(), login("acme"), "submit", "--wait", "--tenant", "acme", sample))
	if printed, err := bed.Command(t.Context(), login("acme"), "submit", "--tenant", "quill", sample).CombinedOutput(); err == nil {
		t.Errorf("acme sent a document as quill: %s", printed)
	}
}
