package hollow

// generator is a linear congruential generator with a scrambled output. Its whole state is 32 bits,
// which any JSON reader holds exactly, and no Go release can change its sequence.
type generator uint32

// newGenerator returns one of a seed's independent streams.
func newGenerator(seed int64, stream uint32) generator {
	return generator(scramble(uint32(seed) ^ scramble(uint32(seed>>32)+stream)))
}

func (g *generator) next() uint32 {
	*g = *g*1664525 + 1013904223
	return scramble(uint32(*g))
}

func (g *generator) below(n int) int { return int(g.next() % uint32(n)) }

// scramble makes every bit of its result depend on every bit of n.
func scramble(n uint32) uint32 {
	n = (n ^ n>>16) * 0x85ebca6b
	n = (n ^ n>>13) * 0xc2b2ae35
	return n ^ n>>16
}
