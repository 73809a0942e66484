package pipeline

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/infer"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model"
	"github.com/readlevel/readlevel/scorer/internal/model/decode"
)

// sentence is what is kept of one sentence once its tokens are gone. It does not
// depend on the document that the sentence stands in, so drafts can cache it.
type sentence struct {
	decode.Prediction
	// words is 0 for a sentence without any, which has the lowest level.
	words int
	// key is equal for sentences that are the same once normalised.
	key uint64
	// details is nil unless the sentence has something that the document asked for.
	*details
}

type details struct {
	// listed are the words for the result. They and the reasons are at byte offsets into the sentence.
	listed      []schema.Word
	reasons     []schema.Reason
	diacritized lang.Diacritized
	counts      *schema.Counts
	analysis    *lang.Sentence
}

// wants says which details a document needs.
type wants struct {
	// known is a hash of the document's known words.
	known uint64
	// wordsAbove is the level above which words are listed.
	wordsAbove int
	// mayFall says that wordsAbove is a ceiling which checkTarget may yet lower.
	mayFall                                     bool
	probabilities, diacritics, counts, analysis bool
	reasons, suggestions                        bool
}

// readsWords reports whether any detail comes from the analysis of words.
func (w wants) readsWords() bool {
	return w.wordsAbove != noneAbove || w.counts || w.analysis || w.reasons || w.suggestions
}

const (
	allWords  = -1
	noneAbove = math.MaxInt
)

func (d *doc) wants() wants {
	w := wants{
		known:         xxhash.Sum64String(strings.Join(d.KnownWords, "\x00")),
		wordsAbove:    noneAbove,
		probabilities: d.Includes(schema.IncludeProbabilities),
		diacritics:    d.Includes(schema.IncludeDiacritics),
		counts:        d.Includes(schema.IncludeFormulas),
		analysis:      d.Includes(schema.IncludeFeatures) || d.keepsAnalysisForClassifier(),
		reasons:       d.Includes(schema.IncludeReasons),
		suggestions:   d.Includes(schema.IncludeSuggestions),
	}
	switch {
	case d.Includes(schema.IncludeWords), d.ceiling != noneAbove && d.cache != nil: // A draft's next revision may have another target.
		w.wordsAbove = allWords
	case d.Size() > schema.MaxDetailedBytes:
	case w.suggestions && d.ceiling == noneAbove:
		w.wordsAbove = 1
	default:
		w.wordsAbove, w.mayFall = d.ceiling, d.TargetGrade != nil
	}
	return w
}

// chunk is a run of sentences that goes through its stages together.
type chunk struct {
	job   *infer.Job
	model *model.Model
	wants wants
	known knownWords
	texts []string
	// sentences has one for each text, and is all that outlives the chunk.
	sentences []sentence

	// analyze sets analyses, for the sentences that have words, and their indexes.
	analyses []lang.Sentence
	indexes  []int
	// featurize sets rows.
	rows [][]infer.Row
}

type chunkStage func(*chunk) error

// eachChunk returns the stage that takes a document's sentences through stages, a
// chunk at a time.
func eachChunk(stages ...chunkStage) stage {
	return func(d *doc) (err error) {
		wanted := d.wants()
		score := func(texts []string) ([]sentence, error) {
			sentences := make([]sentence, len(texts))
			bounds, sizes := chunkBounds(texts)
			return sentences, d.model.Limiter.Each(d.job, sizes, func(job *infer.Job, i int) error {
				from, to := bounds[i], bounds[i+1]
				c := &chunk{job: job, model: d.model, wants: wanted, known: d.known, texts: texts[from:to], sentences: sentences[from:to]}
				for _, stage := range stages {
					if err := stage(c); err != nil {
						return err
					}
				}
				return nil
			})
		}
		if d.cache != nil {
			d.sentences, err = d.cache.through(d.model, wanted, d.texts, score)
		} else {
			d.sentences, err = score(d.texts)
		}
		return err
	}
}

// chunkBounds returns the index at which each chunk begins, followed by the number of
// texts, and the bytes of each chunk.
func chunkBounds(texts []string) (bounds, sizes []int) {
	for i, text := range texts {
		if i == 0 || sizes[len(sizes)-1] >= infer.ChunkBytes {
			bounds, sizes = append(bounds, i), append(sizes, 0)
		}
		sizes[len(sizes)-1] += len(text) + 1
	}
	return append(bounds, len(texts)), sizes
}
