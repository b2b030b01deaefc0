package world

import (
	"encoding/json"
	"errors"
	"fmt"
)

const saveVersion = 1

var errNoSave = errors.New("world.Loop: there is no Save and Load; set both")

type saved struct {
	Version    int
	Convention Convention
	Progress   progress
	Parts      [][]byte
}

// Save returns the state, both snapshots, the clock, the speed and the inputs that no tick has
// taken yet. Call it between frames.
func (r *Runner[S]) Save() ([]byte, error) {
	if r.loop.Save == nil {
		return nil, errNoSave
	}
	s := saved{Version: saveVersion, Convention: r.loop.Convention, Progress: r.pacer.progress}
	for _, part := range r.parts() {
		data, err := r.loop.Save(part)
		if err != nil {
			return nil, fmt.Errorf("saving the state: %w", err)
		}
		s.Parts = append(s.Parts, append([]byte(nil), data...))
	}
	return json.Marshal(s)
}

// Load restores what Save returned, and the next frame continues from the saved reading of the
// host clock; if that clock has since restarted, call Rebase. A save of another kind of loop is
// refused and changes nothing, but an error from the Loop's own Load may leave the state half read.
func (r *Runner[S]) Load(data []byte) error {
	if r.loop.Load == nil {
		return errNoSave
	}
	var s saved
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("not a saved loop: %w", err)
	}
	if err := r.fits(s); err != nil {
		return err
	}
	for i, part := range r.parts() {
		if err := r.loop.Load(part, s.Parts[i]); err != nil {
			return fmt.Errorf("loading the state: %w", err)
		}
	}
	r.pacer.progress = s.Progress
	return nil
}

// Rebase makes the next frame pass no time, whatever the host clock reads. Call it after loading
// a save from another process, or on coming back from the background.
func (r *Runner[S]) Rebase() { r.pacer.Started = false }

func (r *Runner[S]) fits(s saved) error {
	p := s.Progress
	switch due := r.pacer.dueAt(p.Clock.Time()); {
	case s.Version != saveVersion:
		return fmt.Errorf("the save has version %d, and this loop reads version %d", s.Version, saveVersion)
	case p.Clock.Rate() != r.loop.Rate || s.Convention != r.loop.Convention:
		return fmt.Errorf("the save is of a loop that runs %v at %v ticks a second, and this one runs %v at %v",
			s.Convention, p.Clock.Rate(), r.loop.Convention, r.loop.Rate)
	case len(s.Parts) != len(r.parts()):
		return errors.New("the save and this loop differ in whether they keep snapshots; give both the same Copy")
	case p.Ran < 0 || p.Dropped < 0 || p.Ran > due || p.Dropped > due-p.Ran:
		return errors.New("the save is damaged: its count of ticks does not fit its clock")
	}
	return nil
}

// parts has the live state last, so that it wins if a snapshot shares something with it.
func (r *Runner[S]) parts() []*S {
	if r.loop.Copy == nil {
		return []*S{r.loop.State}
	}
	return []*S{r.prev, r.cur, r.loop.State}
}
