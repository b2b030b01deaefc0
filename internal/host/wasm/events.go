package wasm

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tetratelabs/wazero/api"

	"github.com/replay/replay/internal/suggest"
	"github.com/replay/replay/world"
)

const (
	keyDown       = 1
	primaryButton = 1
	unicodeKeysym = 0x0100_0000 // plus the code point, for a character past Latin-1
)

var keysyms = map[string]uint64{
	"left": 0xFF51, "up": 0xFF52, "right": 0xFF53, "down": 0xFF54,
	"space": 0x20, "enter": 0xFF0D, "escape": 0xFF1B, "tab": 0xFF09,
}

// event is a call to make in the update of one millisecond.
type event struct {
	at     int64
	export string
	args   []uint64
}

// devices turns inputs into events, in order.
type devices struct{ buttons uint64 }

func (d *devices) event(in world.Input) (event, error) {
	switch strings.ToLower(in.Name) {
	case "key":
		return keyEvent(in.Args)
	case "pointer":
		return d.pointerEvent(in.Args)
	}
	return event{}, errors.New("a component takes only key NAME down|up and pointer X Y down|up|move")
}

func keyEvent(args []string) (event, error) {
	if len(args) != 2 || !strings.EqualFold(args[1], "down") && !strings.EqualFold(args[1], "up") {
		return event{}, errors.New("write key NAME down or key NAME up")
	}
	var flags uint64
	if strings.EqualFold(args[1], "down") {
		flags = keyDown
	}
	sym, err := keysym(args[0])
	return event{export: "key_event", args: []uint64{sym, flags}}, err
}

func keysym(name string) (uint64, error) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && !unicode.IsControl(r) {
		if r > unicode.MaxLatin1 {
			r += unicodeKeysym
		}
		return uint64(r), nil
	}
	if sym, ok := keysyms[strings.ToLower(name)]; ok {
		return sym, nil
	}
	return 0, suggest.Unknown("key", name, slices.Sorted(maps.Keys(keysyms)))
}

func (d *devices) pointerEvent(args []string) (event, error) {
	usage := errors.New("write pointer X Y and then down, up or move")
	if len(args) != 3 {
		return event{}, usage
	}
	switch strings.ToLower(args[2]) {
	case "down":
		d.buttons = primaryButton
	case "up":
		d.buttons = 0
	case "move":
	default:
		return event{}, usage
	}
	e := event{export: "pointer_event", args: []uint64{d.buttons}}
	for _, text := range args[:2] {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(math.Abs(n) <= math.MaxInt32) {
			return event{}, fmt.Errorf("%.80q is no position; give a number of pixels", text)
		}
		e.args = append(e.args, api.EncodeI32(int32(math.Floor(n))))
	}
	return e, nil
}
