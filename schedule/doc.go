// Package schedule says when a host asks for frames. It parses specs, such as "144fps" or
// "60fps,jitter=2ms,stall=5s@1s", and turns them into instants. It reads no files.
//
// A spec is a base and options, separated by commas. The bases are:
//
//	ticks             a frame on each boundary
//	30fps, 10ms       regular frames; "regular" is 60fps
//	irregular         seeded gaps, from far under a tick to just under four ticks
//	late              60fps with one stall in the middle of the run
//	edges             on each boundary, and 1 ns before and after it
//	slow              two frames for every five ticks
//	wakes             when the world asks to be woken
//	at=7ms+41ms       exactly these instants, with 0 and the end
//
// The options are applied in this order, however they are written:
//
//	seed=3            seeds irregular and jitter
//	jitter=2ms        moves each inner frame by up to that much either way
//	stall=5s@1s       frames at 1 s and 6 s and none between; repeatable
//	extra=150ms       one more frame; repeatable
//	origin=49d        the host clock's reading at the start; or wrap31 or wrap32
//
// A spec means the same instants in every release and on every CPU.
package schedule
