package main

import (
	"fmt"

	"github.com/readlevel/readlevel/scorer"
)

type setupCommand struct {
	GPU bool   `help:"Install the build with the CUDA provider."`
	Dir string `type:"path" help:"Install into this folder, such as the binary's own (default: the user's cache)."`
}

func (c *setupCommand) Run(s *session) error {
	folder, err := scorer.InstallRuntime(s.ctx, c.Dir, c.GPU)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.stdout, "ONNX Runtime %s is in %s\n", scorer.RuntimeVersion, folder)
	return err
}
