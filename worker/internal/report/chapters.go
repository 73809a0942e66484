package report

import (
	"fmt"

	"github.com/readlevel/readlevel/schema"
)

// chapter is a part of a book, with as much of a result as is known of it.
type chapter struct {
	*schema.Result
	// Number counts from 1.
	Number int
	Title  string
	// First is the index of its first sentence in the book.
	First int
}

// Heading returns what people call the chapter.
func (c chapter) Heading() string { return Printable(fmt.Sprintf("%d. %s", c.Number, c.Title)) }

// chapters returns the parts of a book's result.
func chapters(book *schema.Result) (all []chapter) {
	for i, part := range book.Parts {
		result := &schema.Result{
			ID: fmt.Sprintf("%s#%d", book.ID, i+1), Language: book.Language, Model: book.Model, Scale: book.Scale,
			Grade: part.Grade, Level: part.Level, Words: part.Words, Distribution: make([]int, len(book.Distribution)),
			Sentences: book.Sentences[part.Sentences.Start:part.Sentences.End],
		}
		all = append(all, chapter{result, i + 1, part.Title, part.Sentences.Start})
	}
	return all
}

// known returns a number, or "" for the zero that stands for one that a chapter lacks.
func known(number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(number)
}
