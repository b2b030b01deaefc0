package hollow

var sceneryInks = palette{
	'o': 0x3b3340,                               // outline
	'S': 0xd0d3cf, 's': 0xa3a8ad, 'z': 0x757b8c, // stone
	'W': 0xd6a566, 'w': 0xb07c48, 'v': 0x6e4630, // wood
	'R': 0xd9694a, 'r': 0xb54a3c, 'q': 0x843338, // tiles
	'P': 0xf6e9c8, 'p': 0xcdb896, // plaster
	'G': 0x9bd468, 'g': 0x3f8443, // leaves
	'y': 0xffd95e, 'f': 0xf58fb0, 'm': 0xa678e8, 'M': 0xe3ccff,
}

var (
	rockArt = []string{
		"....ooooo.....",
		"..ooSSSSsoo...",
		".oSSSSSsssso..",
		".oSSSsssszzo..",
		"oSSsssszszzoo.",
		"oSssszsszzoSso",
		"oGgssszzzoSszo",
		"oggGzzzzzoszzo",
		".oooooooo.ooo.",
	}
	bridgeArt = []string{
		"Wv.......Wv.......Wv",
		"wvWWWWWWWwvWWWWWWWwv",
		"wvvvvvvvvwvvvvvvvvwv",
		"vvwwvwwvwvvwvwwvwwvv",
		".WWWwWWwWWWWwWWwWWw.",
		".WWWwWWwWWwWwWWwWWw.",
		".WWWwWWwWWwWwWWwWWw.",
		".WwWwWWwWWwWwWWwWWw.",
		".WWWwWWwWWwWwWwwWWw.",
		".WWWwWWwWWwWwWWwWWw.",
		"WvWWwWWwWWvWwWWwWWWv",
		"wvWWWWWWWwvWWWWWWWwv",
		"wvvvvvvvvwvvvvvvvvwv",
		"vv.......vv.......vv",
	}
	cottageArt = []string{
		"....qRRRrRRRrRRRrRRRrRRRrRRRoSszoRRRrRq.....",
		"...qrrrqrrrqrrrqrrrqrrrqrrrqosszorrqrrrq....",
		"...qRrRRRrRRRrRRRrRRRrRRRrRRqqqqqrRRRrRq....",
		"..qrrqrrrqrrrqrrrqrrrqrrrqrrrqrrrqrrrqrrq...",
		"..qRRRRrRRRrRRRrRRRrRRRrRRRrRRRrRRRrRRRRq...",
		".qrrrrrqrrrqrrrqrrrqrrrqrrrqrrrqrrrqrrrrrq..",
		".qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq..",
		"...vppppppppppppvpppppppppvppppppppppppv....",
		"...vPPPvvvvvvvPPvPPvvvvvPPvPPvvvvvvvPPPv....",
		"...vPPPvyyvyyvPPvPvwWwWwvPvPPvyyvyyvPPPv....",
		"...vPPPvyyvyyvPPvPvwWwWwvPvPPvyyvyyvPPPv....",
		"...vPPPvfGfgfvPPvPvwWwWwvPvPPvfgfGfvPPPv....",
		"..gGPPPwwwwwwwPPvPvwWwyWvPvPPwwwwwwwPPGGg...",
		".gGGgPPPPPPPPPPPvPvwWwWwvPvPPPPPPPPPPgGfGg..",
		".gGfggsSszsSszsSzsvwWwWwvszSszsSszsSsggGgg..",
		"..gggzzzzzzzzzzzzzSSSSSSSzzzzzzzzzzzzzggg...",
	}
	ringArt = []string{
		"..oo........oo..",
		".oSso......oSso.",
		".oMso......oMso.",
		".oSzo......oSzo.",
		".oszoSSSSSSoszo.",
		".oSSSmmmmmmSSSo.",
		"oSSmmmMMMMmmmSSo",
		"oSmmmMMMMMMmmmSo",
		"osSmmmMMMMmmmSso",
		".osSSmmmmmmSSso.",
		"..ozsSSSSSSszo..",
		"...oooooooooo...",
	}
	lilyArt    = []string{".GGf.", "GGGPf", ".gG.."}
	meadowArts = [][]string{
		{"G...G", "g.G.g", ".ggg."},
		{".G.", "Gg.", ".gG"},
		{"g.g", ".g."},
		{".P.", "PyP", ".P.", ".g."},
		{".f.", "fyf", ".f.", ".g."},
		{"y...", "g..y", "...g"},
		{".RR.", "RPRr", ".Pp."},
	}
)

func (v *valley) paintScenery(c canvas, t texture, cell Cell) {
	x, y := cell.Pixel().X, cell.Pixel().Y
	mirrored := t.speck(x, y, 2) == 0
	switch v.at(cell) {
	case grass:
		if n := t.speck(x+1, y, 11); n < len(meadowArts) {
			c.stamp(x+2+t.speck(x+2, y, 8), y+2+t.speck(x+3, y, 8), meadowArts[n], &sceneryInks, mirrored)
		}
	case water:
		if cell.Y >= Rows-2 && t.speck(x+1, y, 3) > 0 {
			c.stamp(x+4+t.speck(x+2, y, 4), y+6+t.speck(x+3, y, 5), lilyArt, &sceneryInks, mirrored)
		}
	case bridge:
		c.shadow(x, y+12, CellSize, 6)
		c.stamp(x-2, y+1, bridgeArt, &sceneryInks, false)
	case rock:
		c.shadow(x+1, y+9, 15, 6)
		c.stamp(x+1, y+4, rockArt, &sceneryInks, false)
	case oak:
		paintOak(c, t, x, y)
	case pine:
		paintPine(c, t, x, y)
	case cottage:
		if cell.X == doorstep.X {
			c.shadow(x-15, y+11, 48, 8)
			c.stamp(x-13, y, cottageArt, &sceneryInks, false)
		}
	}
}

// foliage runs from a tree's outline to its brightest leaves.
type foliage [5]colour

var (
	summer  = foliage{0x1f4a36, 0x2c6b3c, 0x3f8c42, 0x63b04c, 0x9bd468}
	autumn  = foliage{0x5e2f2c, 0xa14a2e, 0xd0722f, 0xeb9f3c, 0xfbd267}
	needles = foliage{0x16383a, 0x1f5245, 0x2a6e50, 0x3e8c5b, 0x69b070}
)

// lit returns the shade for a light from 0 to 15, and the nearest shade for any other.
func (f *foliage) lit(light int) colour { return f[1+min(max(light, 0), 15)/4] }

func paintTrunk(c canvas, x, y int) {
	c.shadow(x+1, y+11, 16, 6)
	c.box(x+6, y+9, 4, 6, sceneryInks['v'])
	c.box(x+7, y+12, 1, 3, sceneryInks['w'])
}

// paintOak heaps up round clumps of leaves, lit from the top left.
func paintOak(c canvas, t texture, x, y int) {
	leaves := &summer
	if t.speck(x, y+1, 3) == 0 {
		leaves = &autumn
	}
	paintTrunk(c, x, y)
	clumps := [...]struct{ x, y, radius int }{{8, 7, 4}, {12, 6, 3}, {3, 6, 3}, {10, 2, 4}, {5, 2, 4}}
	for _, outline := range [...]int{1, 0} {
		for _, k := range clumps {
			r := k.radius + outline
			for dy := -r; dy <= r; dy++ {
				for dx := -r; dx <= r; dx++ {
					if dx*dx+dy*dy > r*r+r/2 {
						continue
					}
					px, py, ink := x+k.x+dx, y+k.y+dy, leaves[0]
					if outline == 0 {
						ink = leaves.lit(8 - dx/2 - dy - (k.x+2*k.y)/5 + t.speck(px, py, 5))
					}
					c.dot(px, py, ink)
				}
			}
		}
	}
}

// paintPine stacks three tiers of branches, from the lowest up.
func paintPine(c canvas, t texture, x, y int) {
	paintTrunk(c, x, y)
	for tier := range 3 {
		top, rows := y+4-4*tier, 8-tier
		for row := range rows {
			half := 1 + row*(7-tier)/rows + (2-tier)/2
			for dx := -half; dx < half; dx++ {
				ink := needles.lit(7 - dx - row/2 + t.speck(x+dx, top+row, 4))
				if dx == -half || dx == half-1 || row == rows-1 && (tier == 0 || dx&1 == 0) {
					ink = needles[0]
				}
				c.dot(x+8+dx, top+row, ink)
			}
		}
	}
}
