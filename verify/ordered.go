package verify

import (
	"context"
	"iter"
	"sync"
)

// inOrder does work on each item, several at once, and hands the results to use in the items' order
// until use returns false. So what use sees does not depend on jobs.
func inOrder[T, R any](ctx context.Context, jobs int, items iter.Seq[T], work func(context.Context, T) R, use func(T, R) bool) {
	if jobs <= 1 {
		for item := range items {
			if !use(item, work(ctx, item)) {
				return
			}
		}
		return
	}
	type task struct {
		item   T
		result chan R
	}
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	// The window lets quick items go on past a slow one.
	todo, window := make(chan task), make(chan task, 16*jobs)
	stop := make(chan struct{})
	defer close(stop)
	workers.Go(func() {
		defer close(todo)
		defer close(window)
		for item := range items {
			t := task{item, make(chan R, 1)}
			for _, queue := range []chan task{window, todo} {
				select {
				case queue <- t:
				case <-stop:
					return
				}
			}
		}
	})
	for range jobs {
		workers.Go(func() {
			for t := range todo {
				t.result <- work(ctx, t.item)
			}
		})
	}
	for t := range window {
		if !use(t.item, <-t.result) {
			return
		}
	}
}
