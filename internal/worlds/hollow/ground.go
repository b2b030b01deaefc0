package hollow

import "image"

// texture is seeded noise.
type texture uint32

// speck returns a number below n that depends only on the place.
func (t texture) speck(x, y, n int) int {
	return int(scramble(uint32(t)+uint32(x)*0x9e3779b1+uint32(y)*0x7f4a7c15) % uint32(n))
}

// cloud returns noise from 0 to 255 that changes smoothly over size pixels.
func (t texture) cloud(x, y, size int) int {
	return smooth(x, y, size, func(i, j int) int { return t.speck(i+size<<8, j, 256) })
}

// smooth interpolates between values that stand size pixels apart. x and y are not negative.
func smooth(x, y, size int, value func(i, j int) int) int {
	i, j, u, v := x/size, y/size, x%size, y%size
	top := value(i, j)*(size-u) + value(i+1, j)*u
	bottom := value(i, j+1)*(size-u) + value(i+1, j+1)*u
	return (top*(size-v) + bottom*v) / (size * size)
}

// cover returns how deep a pixel lies in cells of kind t, from 0 to 256. A bridge counts both as
// water and as path, the path runs up to the door, and the rim's cells go on beyond it.
func (v *valley) cover(x, y int, t terrain) int {
	return smooth(x+CellSize/2, y+CellSize/2, CellSize, func(i, j int) int {
		c := Cell{min(max(i-1, 0), Columns-1), min(max(j-1, 0), Rows-1)}
		if v.at(c) == t || v.at(c) == bridge || t == path && c == doorstep.Next(Up) {
			return 256
		}
		return 0
	})
}

func (v *valley) paint() *image.RGBA {
	c, t := newCanvas(), texture(newGenerator(v.seed, 2))
	for y := range Rows * CellSize {
		for x := range Columns * CellSize {
			c.dot(x, y, v.ground(t, x, y))
		}
	}
	for y := range Rows {
		for x := range Columns {
			v.paintScenery(c, t, Cell{x, y})
		}
	}
	return c.RGBA
}

func (v *valley) ground(t texture, x, y int) colour {
	ragged := (t.cloud(x, y, 5) - 128) / 4
	wet := v.cover(x, y, water) + ragged
	if wet > 128 {
		return waterColour(t, x, y, wet, v.cover(x, max(y-2, 0), water)+ragged <= 128)
	}
	switch worn := v.cover(x, y, path) + ragged + t.speck(x, y, 16); {
	case worn > 172 && t.speck(y, x, 23) == 0:
		return 0xb8935f
	case worn > 172:
		return 0xdcbd84
	case worn > 148:
		return 0xbfa369
	case wet > 108:
		return 0xd9cb94
	case wet > 88:
		return 0x55924a
	}
	greens := [...]colour{0x559c4b, 0x62aa50, 0x70b756, 0x82c35d}
	light := (3*t.cloud(x, y, 28)+t.cloud(x, y, 7))/4 + 10*((x+y)&1)
	return greens[min(max(light-36, 0)/48, len(greens)-1)]
}

func waterColour(t texture, x, y, depth int, underBank bool) colour {
	switch {
	case underBank:
		return 0x35709c
	case depth < 146:
		return 0x9adbe0
	case t.speck((x+y*5)/3, y, 26) == 0:
		return 0x8fd0ea
	case depth < 200+12*((x+y)&1):
		return 0x55aed6
	}
	return 0x4293c9
}
