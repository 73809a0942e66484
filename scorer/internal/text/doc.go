// Package text finds the prose in markup and the sentences in prose. It never
// rewrites what it is given without keeping the way back, so every offset can be
// reported in the text as it was sent.
//
// It may import schema, and knows a language only by its [Rules].
package text
