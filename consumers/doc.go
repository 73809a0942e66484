// Package consumers is the worker's side of NATS. It creates the streams, takes
// documents from the consumer that all workers share, answers each of them
// once, and serves drafts.
//
// A document may be delivered more than once, but it gets exactly one result and is
// never lost. Start reading at handler.go; docs/delivery.md explains the behaviour.
//
// Of this module it imports only schema and the packages below it.
package consumers
