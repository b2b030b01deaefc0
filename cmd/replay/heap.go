package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// keepHeapSmall lets the heap grow by 5 MiB or by a ninth between collections, in place of doubling.
// A long run holds mostly hashes and instants, which have no pointers and so cost little to mark.
func keepHeapSmall() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	const headroom, floor = 5 << 20, 3 << 20
	debug.SetGCPercent(int(max(100*headroom/max(live[0].Value.Uint64(), floor), 11)))
	// An object that nothing holds is cleaned up after the next collection.
	runtime.AddCleanup(new([32]byte), func(struct{}) { keepHeapSmall() }, struct{}{})
}
