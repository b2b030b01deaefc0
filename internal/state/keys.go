package state

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// A keyTable sorts the keys of a map, which is most of the cost of hashing one.
type keyTable struct {
	text  []byte // the keys end to end
	ends  []int
	order []sortKey
	spare []sortKey
}

type sortKey struct {
	prefix uint64 // the first eight bytes after those that all keys share
	index  int32
}

// radixFrom is the number of keys from which a radix sort beats comparisons.
const radixFrom = 64

func (t *keyTable) reset() { t.text, t.ends, t.order = t.text[:0], append(t.ends[:0], 0), t.order[:0] }

// add ends the key that has been appended to text.
func (t *keyTable) add() {
	t.order = append(t.order, sortKey{index: int32(len(t.order))})
	t.ends = append(t.ends, len(t.text))
}

func (t *keyTable) key(k sortKey) string { return view(t.text[t.ends[k.index]:t.ends[k.index+1]]) }

// sort puts order in the order of the keys' bytes, and returns the first key that occurs twice.
func (t *keyTable) sort() (twice string, found bool) {
	if len(t.order) < 2 {
		return "", false
	}
	varying := t.setPrefixes()
	if len(t.order) < radixFrom {
		slices.SortFunc(t.order, func(a, b sortKey) int { return cmp.Compare(a.prefix, b.prefix) })
	} else {
		t.radixSort(varying)
	}
	for start, end := 0, 1; end < len(t.order); start, end = end, end+1 {
		for end < len(t.order) && t.order[end].prefix == t.order[start].prefix {
			end++
		}
		if end-start == 1 {
			continue
		}
		tied := t.order[start:end]
		slices.SortFunc(tied, func(a, b sortKey) int { return strings.Compare(t.key(a), t.key(b)) })
		for i := 1; i < len(tied) && !found; i++ {
			if t.key(tied[i]) == t.key(tied[i-1]) {
				twice, found = t.key(tied[i]), true
			}
		}
	}
	return twice, found
}

// setPrefixes returns the bits in which any two prefixes differ.
func (t *keyTable) setPrefixes() (varying uint64) {
	common := t.key(t.order[0])
	for _, k := range t.order {
		if common == "" {
			break
		}
		key := t.key(k)
		common = common[:commonPrefix(common, key)]
	}
	t.text = append(t.text, make([]byte, 8)...) // so that eight bytes can be read at any key
	for i := range t.order {
		start := t.ends[i] + len(common)
		rest := uint(min(t.ends[i+1]-start, 8))
		t.order[i].prefix = binary.BigEndian.Uint64(t.text[start:]) &^ (^uint64(0) >> (8 * rest))
		varying |= t.order[i].prefix ^ t.order[0].prefix
	}
	return varying
}

func (t *keyTable) radixSort(varying uint64) {
	t.spare = slices.Grow(t.spare[:0], len(t.order))[:len(t.order)]
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		from, to := t.order, t.spare
		var next [256]int32
		for _, k := range from {
			next[byte(k.prefix>>shift)]++
		}
		var total int32
		for b, n := range next {
			next[b], total = total, total+n
		}
		for _, k := range from {
			b := byte(k.prefix >> shift)
			to[next[b]] = k
			next[b]++
		}
		t.order, t.spare = to, from
	}
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
