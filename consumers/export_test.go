package consumers

import "github.com/readlevel/readlevel/schema"

// EstimateMemory returns the bytes that a worker reserves for a document.
func EstimateMemory(doc *schema.Document) int64 { return countWorkload(doc).memory(doc) }
