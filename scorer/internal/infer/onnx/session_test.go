package onnx

import (
	"sync"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A small graph on a GPU gets such a session, whose calls the CPU can take as well.
func TestASessionOnAThreadOfItsOwnServesManyCallersAndCloses(t *testing.T) {
	if _, err := Choose(CPU, ""); err != nil {
		t.Fatal(err)
	}
	if err := (&Session{thread: newThread()}).load([]byte("no graph"), CPU, []string{"ids"}); err == nil {
		t.Error("a broken graph was loaded")
	}
	s := &Session{thread: newThread()}
	if err := s.load(EchoGraph(), CPU, []string{"ids"}); err != nil {
		t.Fatal(err)
	}
	echo := func(id int32) (float32, error) {
		shape, output := []int64{1, 1, 1}, []float32{0}
		err := s.Run(Tensor[int32]{shape, []int32{id}}, Tensor[float32]{}, Tensor[float32]{shape, output})
		return output[0], err
	}
	var callers sync.WaitGroup
	for id := range int32(50) {
		callers.Go(func() {
			if got, err := echo(id); got != float32(id) || err != nil {
				t.Errorf("%d gave %v, %v", id, got, err)
			}
		})
	}
	callers.Wait()
	for range 2 {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
	if _, err := echo(1); err == nil {
		t.Error("a closed session ran")
	}
}
