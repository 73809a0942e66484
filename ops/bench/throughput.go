package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/readlevel/readlevel/schema"
)

// arabic places the built-in Arabic bundle between its peer and its limits.
func (b *bench) arabic() error {
	bert, err := b.peer("ar")
	if err != nil {
		return err
	}
	bare, err := b.bare("", "ar-barec")
	if err != nil {
		return err
	}
	show("the bare graph in ONNX Runtime, ready batches", "%v", bare)
	articles, err := b.documents("ar", article, schema.Document{})
	if err != nil {
		return err
	}
	inProcess, err := b.library(articles)
	if err != nil {
		return err
	}
	show("the Go library, articles", "%v", inProcess)
	singles, err := b.documents("ar", oneSentence, schema.Document{})
	if err != nil {
		return err
	}
	broker, err := b.emptyHandler(singles)
	if err != nil {
		return err
	}
	show("JetStream with an empty handler, one-sentence documents", "%v", broker)
	rates, err := b.sizes("ar")
	if err != nil {
		return err
	}
	show("> JetStream over the bare graph", "%9.2f", rates[article].over(bare))
	atLeast("JetStream over BERT-base", rates[article].over(bert.rate), 100)
	atLeast("one-sentence documents over articles", rates[oneSentence].over(rates[article]), 0.7)
	return nil
}

// sizes times a language through JetStream in documents of each size.
func (b *bench) sizes(language string) (map[int]rate, error) {
	rates := map[int]rate{}
	for _, size := range []int{oneSentence, article, book} {
		r, err := b.stream(language, size, schema.Document{})
		if err != nil {
			return nil, err
		}
		rates[size] = r
		show(fmt.Sprintf("%s: JetStream, %d-sentence documents", language, size), "%v", r)
	}
	return rates, nil
}

func (b *bench) languages() error {
	for _, language := range []string{"vi", "en"} {
		bert, err := b.peer(language)
		if err != nil {
			return err
		}
		rates, err := b.sizes(language)
		if err != nil {
			return err
		}
		atLeast(language+": JetStream over BERT-base", rates[article].over(bert.rate), 30)
	}
	return nil
}

// options times articles with each optional part of a result, and with no skipping.
func (b *bench) options() error {
	for _, language := range []string{"ar", "vi", "en"} {
		plain, err := b.stream(language, article, schema.Document{})
		if err != nil {
			return err
		}
		own := schema.IncludeFeatures
		if language == "ar" {
			own = schema.IncludeDiacritics
		}
		for _, template := range []schema.Document{
			{Skip: schema.SkipNone},
			{Include: []schema.Include{schema.IncludeProbabilities}},
			{Include: []schema.Include{schema.IncludeWords}},
			{Include: []schema.Include{schema.IncludeReasons, schema.IncludeSuggestions}},
			{Include: []schema.Include{schema.IncludeFormulas}},
			{Include: []schema.Include{own}},
		} {
			r, err := b.stream(language, article, template)
			if err != nil {
				return err
			}
			what := fmt.Sprintf("%s: with %v", language, template.Include)
			if template.Include == nil {
				what = language + ": with no skipping"
			}
			show(what, "%v, %.2f of plain", r, r.over(plain))
			if language == "ar" && (template.Includes(schema.IncludeFormulas) || template.Includes(own)) {
				atLeast("that over plain", r.over(plain), 0.35)
			}
		}
	}
	return nil
}

// telemetry compares the defaults with the SDK switched off. The difference is near the noise.
func (b *bench) telemetry() error {
	for _, size := range []int{article, oneSentence} {
		ratio, err := inTurns(5, func() (float64, error) {
			on, err := b.stream("ar", size, schema.Document{})
			if err != nil {
				return 0, err
			}
			off, err := b.stream("ar", size, schema.Document{}, "OTEL_SDK_DISABLED=true")
			return on.over(off), err
		})
		if err != nil {
			return err
		}
		atLeast(fmt.Sprintf("%d-sentence documents, telemetry on over off", size), ratio, 0.95)
	}
	return nil
}

// imported times the peer's own weights as a bundle: in int8 on the CPU, and in
// float16 on a GPU.
func (b *bench) imported() error {
	bert, err := b.peer("ar")
	if err != nil {
		return err
	}
	models := filepath.Join(b.testbed.Folder, "models")
	defer os.RemoveAll(models)
	if _, err := b.python("-m", "readlevel_train", "import", bert.model, "--variant", "text", "--int8", "--out", filepath.Join(models, "bert")); err != nil {
		return err
	}
	bare, err := b.bare(models, "bert")
	if err != nil {
		return err
	}
	show("the bare graph in ONNX Runtime, ready batches", "%v", bare)
	docs, err := b.documents("ar", article, schema.Document{Model: "bert"})
	if err != nil {
		return err
	}
	return b.withSite([]string{"READLEVEL_MODEL_DIR=" + models}, func(s *site) error {
		s.backlog = int(min(bare.sentencesASecond()*2, float64(s.backlog)))
		r, err := s.send(b.ctx, docs, b.Each)
		if err != nil {
			return err
		}
		show("JetStream, articles", "%v", r)
		if b.Device.IsGPU() {
			atLeast("JetStream over PyTorch's best", r.over(bert.best), 1.1)
			atLeast("million unpadded tokens a second", r.wordsASecond()*bert.tokensPerWord/1e6, 1.5)
			return nil
		}
		atLeast("JetStream over PyTorch's best", r.over(bert.best), 2)
		atLeast("JetStream over the bare graph", r.over(bare), 0.9)
		return nil
	})
}
