package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/readlevel/readlevel/scorer"
)

type versionCommand struct {
	Short bool `help:"Print the version alone."`
}

// Run prints the version that Go takes from git: a tag, or else the commit.
func (c *versionCommand) Run(s *session) error {
	line := "devel"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		line = build.Main.Version
	}
	if !c.Short {
		line = fmt.Sprintf("readlevel %s (%s %s/%s, for ONNX Runtime %s)", line, runtime.Version(), runtime.GOOS, runtime.GOARCH, scorer.RuntimeVersion)
	}
	_, err := fmt.Fprintln(s.stdout, line)
	return err
}
