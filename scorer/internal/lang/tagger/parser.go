package tagger

import (
	"cmp"
	"math"
	"slices"
)

// A word's arc outputs are a score for being the root, a score for each span of
// distances to a head on its left and then on its right, and two vectors: what
// it seeks in a head and what it offers as one.
const (
	distanceBuckets = 7
	vectorSize      = 24
	arcOutputs      = 1 + 2*distanceBuckets + 2*vectorSize
	// maxDistance is how many tokens away a head is sought, which keeps parsing linear.
	maxDistance = 24
)

// bucketOfDistance numbers the distances 1, 2, 3, 4-5, 6-8, 9-14 and beyond.
var bucketOfDistance = [maxDistance + 1]int{0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6}

const impossible = -math.MaxFloat32

// parser builds one tree after another, and keeps its memory between them.
type parser struct {
	nodes []node
	order []int32
	tree  []int32
}

type node struct {
	outputs []float32
	mark    bool // a mark heads nothing
	// best is the head that scores highest, and margin its lead over the next.
	best          int
	score, margin float32
	// group leads to the top of the part of the tree that holds the node.
	group int
}

func (p *parser) reset() { p.nodes = p.nodes[:0] }

func (p *parser) add(outputs []float32, mark bool) {
	p.nodes = append(p.nodes, node{outputs: outputs, mark: mark, group: len(p.nodes)})
}

// heads returns a tree with one root, which is good until the next call. The surest
// tokens choose first, and each takes the best head that closes no cycle, or else
// the root.
func (p *parser) heads() []int32 {
	root, rootLead := 0, math.Inf(-1)
	p.order = p.order[:0]
	for i := range p.nodes {
		n := &p.nodes[i]
		n.best, n.score, n.margin = p.choose(i, false)
		if lead := float64(n.outputs[0]) - float64(n.score); !n.mark && lead > rootLead {
			root, rootLead = i, lead
		}
		p.order = append(p.order, int32(i))
	}
	slices.SortFunc(p.order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.nodes[b].margin, p.nodes[a].margin), cmp.Compare(a, b))
	})
	p.tree = append(p.tree[:0], make([]int32, len(p.nodes))...)
	for _, next := range p.order {
		i, head := int(next), p.nodes[next].best
		if i == root {
			continue
		}
		if head >= 0 && p.top(head) == i {
			head, _, _ = p.choose(i, true)
		}
		if head < 0 {
			head = root
		}
		p.tree[i], p.nodes[i].group = int32(head+1), head
	}
	return p.tree
}

// choose returns the best head within maxDistance of a token, or -1 if there is none.
// With outside set it passes over the tokens that hang from this one.
func (p *parser) choose(i int, outside bool) (head int, score, margin float32) {
	outputs := (*[arcOutputs]float32)(p.nodes[i].outputs)
	query := (*[vectorSize]float32)(outputs[1+2*distanceBuckets:])
	head, score = -1, impossible
	second := score
	for j := max(0, i-maxDistance); j < min(len(p.nodes), i+maxDistance+1); j++ {
		if j == i || p.nodes[j].mark || outside && p.top(j) == i {
			continue
		}
		value := dot(query, (*[vectorSize]float32)(p.nodes[j].outputs[1+2*distanceBuckets+vectorSize:]))
		if j < i {
			value += outputs[1+bucketOfDistance[i-j]]
		} else {
			value += outputs[1+distanceBuckets+bucketOfDistance[j-i]]
		}
		if value > score {
			head, score, second = j, value, score
		} else if value > second {
			second = value
		}
	}
	return head, score, score - second
}

func (p *parser) top(i int) int {
	for p.nodes[i].group != i {
		above := p.nodes[p.nodes[i].group].group
		p.nodes[i].group, i = above, above
	}
	return i
}

func dot(a, b *[vectorSize]float32) float32 {
	var w, x, y, z float32
	for i := 0; i < vectorSize-3; i += 4 {
		w += a[i] * b[i]
		x += a[i+1] * b[i+1]
		y += a[i+2] * b[i+2]
		z += a[i+3] * b[i+3]
	}
	return w + x + y + z
}
