package hollow

// A walker is painted as legs, a body and a hat. Sprites seen from the side face right.
var (
	frontBody = []string{
		"..ohhhhhho..",
		"..ofeffefo..",
		"..offffffo..",
		"..ooCCCcoo..",
		".ofCCaaCcfo.",
		".ooCCCCccoo.",
		"..occcccco..",
	}
	backBody = []string{
		"..ohhhhhho..",
		"..ohhhhhho..",
		"..ofhhhhfo..",
		"..ooCCCcoo..",
		".ofCbbbbcfo.",
		".ooCbbbbcoo.",
		"..occcccco..",
	}
	sideBody = []string{
		"..ohhhhhho..",
		"..ohhffefo..",
		"..ohfffffo..",
		".oooCCCcoo..",
		".obbCCCao...",
		".obbCfCco...",
		"..oocccco...",
	}
	bodies = [...][]string{Down: frontBody, Up: backBody, Left: sideBody, Right: sideBody}

	standingLegs = []string{"...oboobo...", "...oo..oo..."}
	steppingLegs = []string{".obbo..obbo.", ".ooo....ooo."}

	hats = [...][]string{
		{ // a cap with a bobble
			".....oo.....",
			"....oaao....",
			"...oCCCco...",
			"..oCCCCcco..",
			"..oaaaaaao..",
		},
		{ // a wizard's hat
			"......ooo...",
			".....oCco...",
			"....oCaco...",
			".oooCCCcooo.",
			"oCCCCCCcccco",
		},
		{ // a straw hat
			"............",
			"....oooo....",
			"...oaaaao...",
			"ooooccccoooo",
			"oaaaaaaaaaao",
		},
		{ // a hood with ears
			"..oo....oo..",
			".oaCo..oCao.",
			".oaCooooCao.",
			"..oCCCCCco..",
			"..oCCCCcco..",
		},
	}
)

// There is one more outfit than there are hats, so twenty walkers all look different.
var outfits = [...]palette{
	outfit(0xe8483f, 0xa82c3a, 0xfff4e0, 0x6b3f2a, 0xffd3a8),
	outfit(0x5470e8, 0x3a44a8, 0xffd95e, 0xe8e8f0, 0xf2bf94),
	outfit(0xf2f0e6, 0x2f9c9c, 0xf5cf5f, 0x33262b, 0xb87a50),
	outfit(0xb565dd, 0x7c3fa6, 0xffc2dc, 0xf0a040, 0xffdcb8),
	outfit(0xff9a33, 0xc9601f, 0x4d3b52, 0x2b2230, 0x8f5a3c),
}

func outfit(cloth, fold, trim, hair, face colour) palette {
	const outline, leather = 0x2a2235, 0x8a5634
	return palette{'o': outline, 'e': outline, 'b': leather, 'C': cloth, 'c': fold, 'a': trim, 'h': hair, 'f': face}
}

// paintWalker stays inside the cell-sized square at the sprite's position.
func paintWalker(c canvas, s Sprite) {
	inks, mirrored := &outfits[s.Costume%len(outfits)], s.Facing == Left
	x, y, legs := s.At.X+2, s.At.Y+1, standingLegs
	if s.Stepping {
		y, legs = y-1, steppingLegs
	}
	c.stamp(x, y+12, legs, inks, mirrored)
	c.stamp(x, y+5, bodies[s.Facing], inks, mirrored)
	c.stamp(x, y, hats[s.Costume%len(hats)], inks, mirrored)
}
