package timestep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"
)

// Queue holds events until their time. It releases them in time order, ties in the order pushed,
// each with its own time and not the frame's. The zero Queue is empty and ready. It allocates only
// to grow; a copy shares its memory, so take a snapshot with Clone.
type Queue[T any] struct {
	// heap is written out because container/heap allocates for each push.
	heap   []entry[T]
	pushed uint64
}

type entry[T any] struct {
	at    time.Duration
	event T
	order uint64
}

func (e *entry[T]) compare(o *entry[T]) int {
	return cmp.Or(cmp.Compare(e.at, o.at), cmp.Compare(e.order, o.order))
}

// Push adds an event that is due at a game time.
func (q *Queue[T]) Push(at time.Duration, event T) {
	q.heap = append(q.heap, entry[T]{at, event, q.pushed})
	q.pushed++
	for i := len(q.heap) - 1; i > 0 && q.heap[i].compare(&q.heap[(i-1)/2]) < 0; i = (i - 1) / 2 {
		q.heap[i], q.heap[(i-1)/2] = q.heap[(i-1)/2], q.heap[i]
	}
}

// Due removes and yields the events due at or before now, up to budget of them; the rest wait, in
// order, for the next call. The budget is a count because one of wall-clock time cannot be
// replayed. The loop's body may Push, and an event that is already due takes its turn.
func (q *Queue[T]) Due(now time.Duration, budget int) iter.Seq2[time.Duration, T] {
	return func(yield func(time.Duration, T) bool) {
		for n := 0; n < budget && len(q.heap) > 0 && q.heap[0].at <= now; n++ {
			if e := q.pop(); !yield(e.at, e.event) {
				return
			}
		}
	}
}

// Next returns the time of the first event, or false if there is none.
func (q *Queue[T]) Next() (time.Duration, bool) {
	if len(q.heap) == 0 {
		return 0, false
	}
	return q.heap[0].at, true
}

// Len returns how many events wait.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Clone returns a queue with the same events, copied by assignment.
func (q *Queue[T]) Clone() Queue[T] { return Queue[T]{slices.Clone(q.heap), q.pushed} }

func (q *Queue[T]) pop() entry[T] {
	first, last := q.heap[0], len(q.heap)-1
	q.heap[0] = q.heap[last]
	q.heap[last] = entry[T]{}
	q.heap = q.heap[:last]
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < last && q.heap[child+1].compare(&q.heap[child]) < 0 {
			child++
		}
		if child >= last || q.heap[i].compare(&q.heap[child]) < 0 {
			return first
		}
		q.heap[i], q.heap[child] = q.heap[child], q.heap[i]
		i = child
	}
}

// savedQueue keeps the heap's own layout, so that a restored queue has the same state hash.
type savedQueue[T any] struct {
	Pushed uint64
	Events []savedEntry[T]
}

type savedEntry[T any] struct {
	At    time.Duration
	Order uint64
	Event T
}

// MarshalJSON saves the queue, and each event as encoding/json does.
func (q Queue[T]) MarshalJSON() ([]byte, error) {
	s := savedQueue[T]{Pushed: q.pushed}
	if q.heap != nil {
		s.Events = make([]savedEntry[T], len(q.heap))
	}
	for i, e := range q.heap {
		s.Events[i] = savedEntry[T]{e.at, e.order, e.event}
	}
	return json.Marshal(s)
}

// UnmarshalJSON restores a saved queue. After an error q is unchanged.
func (q *Queue[T]) UnmarshalJSON(data []byte) error {
	var s savedQueue[T]
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("not a saved queue: %w", err)
	}
	var heap []entry[T]
	if s.Events != nil {
		heap = make([]entry[T], len(s.Events))
	}
	for i, e := range s.Events {
		heap[i] = entry[T]{e.At, e.Event, e.Order}
		if e.Order >= s.Pushed || i > 0 && heap[i].compare(&heap[(i-1)/2]) <= 0 {
			return fmt.Errorf("not a saved queue: event %d is out of order", i)
		}
	}
	q.heap, q.pushed = heap, s.Pushed
	return nil
}
