// Package state hashes, copies and compares the state of a world.
package state

// Digest is what a run keeps of one state.
type Digest struct {
	Hash uint64
	// Names holds the top-level keys in sorted order. It is never changed, and may be kept.
	// It is empty if the state is no object or has over 256 keys.
	Names []string
	// Fields holds a hash for each of Names, and is valid until the encoder's next call.
	Fields []uint64
}

// Difference is one place where two states disagree. Want and Got are short JSON-like texts.
type Difference struct{ Path, Want, Got string }
