// Package box2d is a scene of stacked and bouncing bodies on a real physics engine, wrapped for
// replay without a change to the engine.
//
// The state is the engine's whole world: every body, contact and node of its broad phase, linked in
// cycles. The scenario leaves out only M_profile, where the engine keeps timings.
package box2d

import (
	"fmt"
	"math/rand/v2"

	b2 "github.com/ByteArena/box2d"

	"github.com/replay/replay/timestep"
	"github.com/replay/replay/world"
)

const (
	stackHeight        = 5
	ballCount          = 3
	velocityIterations = 8
	positionIterations = 3
)

var rate = timestep.MustRate("60")

type scene struct {
	World *b2.B2World
	// Boxes and Balls give each body a short path in a report, such as Balls[1].M_sweep.C.X.
	Boxes, Balls []*b2.B2Body
}

// New makes the scene. The seed places the balls, and a "kick" input throws them at the stack. The
// engine has package globals, so run only one scene at a time in a process.
func New(cfg world.Config) (world.World, error) {
	for key := range cfg.Params {
		return world.World{}, fmt.Errorf("the scene has no params, but was given %q", key)
	}
	engine := b2.MakeB2World(b2.MakeB2Vec2(0, -10))
	s := &scene{World: &engine}
	s.add(b2.B2BodyType.B2_staticBody, box(20, 0.5), 0, -0.5, 0)
	for i := range stackHeight {
		s.Boxes = append(s.Boxes, s.add(b2.B2BodyType.B2_dynamicBody, box(0.5, 0.5), float64(i)/16, 0.5+float64(i), 0))
	}
	random := rand.NewPCG(uint64(cfg.Seed), 0)
	for i := range ballCount {
		ball := b2.NewB2CircleShape()
		ball.M_radius = 0.4
		height := 1 + float64(random.Uint64()%64)/16
		s.Balls = append(s.Balls, s.add(b2.B2BodyType.B2_dynamicBody, ball, float64(-2-i), height, 0.8))
	}
	return world.Loop[scene]{Rate: rate, State: s, Step: (*scene).step}.World(cfg)
}

func box(halfWidth, halfHeight float64) *b2.B2PolygonShape {
	shape := b2.NewB2PolygonShape()
	shape.SetAsBox(halfWidth, halfHeight)
	return shape
}

func (s *scene) add(kind uint8, shape b2.B2ShapeInterface, x, y, restitution float64) *b2.B2Body {
	def := b2.MakeB2BodyDef()
	def.Type, def.Position = kind, b2.MakeB2Vec2(x, y)
	body := s.World.CreateBody(&def)
	fixture := b2.MakeB2FixtureDef()
	fixture.Shape, fixture.Density, fixture.Friction, fixture.Restitution = shape, 1, 0.4, restitution
	body.CreateFixtureFromDef(&fixture)
	return body
}

func (s *scene) step(t world.Tick) {
	for _, in := range t.Inputs {
		if in.Name != "kick" {
			continue
		}
		t.Event("kick")
		for _, ball := range s.Balls {
			ball.ApplyLinearImpulseToCenter(b2.MakeB2Vec2(4, 1), true)
		}
	}
	s.World.Step(1/rate.Hz(), velocityIterations, positionIterations)
}
