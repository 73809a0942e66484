package onnx

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// EchoGraph returns the smallest useful graph: its "output" is its "ids" as
// floats. Running it proves that a device works. The numbers are the fields of
// onnx.proto.
func EchoGraph() []byte {
	const float32Type, int32Type, intAttribute = 1, 6, 2
	number := func(field protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
	}
	message := func(field protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
	}
	text := func(field protowire.Number, value string) []byte { return message(field, []byte(value)) }
	tensor := func(field protowire.Number, name string, element uint64) []byte {
		return message(field, text(1, name), message(2, message(1, number(1, element))))
	}
	to := message(5, text(1, "to"), number(3, float32Type), number(20, intAttribute))
	cast := message(1, text(1, "ids"), text(2, "output"), text(4, "Cast"), to)
	graph := message(7, cast, text(2, "echo"), tensor(11, "ids", int32Type), tensor(12, "output", float32Type))
	irVersion, opset := number(1, 8), message(8, number(2, 17))
	return slices.Concat(irVersion, graph, opset)
}
