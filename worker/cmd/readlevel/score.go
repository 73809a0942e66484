package main

import "github.com/readlevel/readlevel/scorer"

type scoreCommand struct{ resultFlags }

func (c *scoreCommand) Run(s *session) error {
	inputs, err := c.read(s, c.defaults())
	if err != nil {
		return err
	}
	return s.withScorer(func(sc *scorer.Scorer) error {
		p := c.printer(s)
		return p.finish(inOrder(s.ctx, inputs, c.withText(sc.Score), p.print))
	})
}
