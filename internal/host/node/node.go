// Package node hosts a JavaScript module that needs no DOM.
//
// Node runs the script of package page, which speaks the process protocol. Each run has a process
// of its own, since nothing less gives it fresh modules, native ones included.
package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/replay/replay/internal/host/page"
	"github.com/replay/replay/internal/host/process"
	"github.com/replay/replay/internal/run"
)

// Options say which module to run.
type Options struct {
	page.Options
	// Path is the module's file, and Dir the folder to run it in.
	Path, Dir string
	// Timeout is that of the sessions, which bounds how long the module's loading is waited for.
	Timeout time.Duration
}

type host struct {
	processes run.Host
	scratch   string // the folder of the script, which is too long for a command line on Windows
}

// Find returns the path of Node.
func Find() (string, error) {
	path, err := exec.LookPath("node")
	if err != nil {
		return "", errors.New("a .js world needs Node, and there is no node on PATH; install Node.js 20 or later")
	}
	return path, nil
}

// New returns a host for the module.
func New(o Options) (run.Host, error) {
	path, err := filepath.Abs(o.Path)
	if info, statErr := os.Stat(path); err != nil || statErr != nil || info.IsDir() {
		return nil, fmt.Errorf("there is no module %q", o.Path)
	}
	program, err := Find()
	if err != nil {
		return nil, err
	}
	script, err := page.Bundle("node.cjs", o.Options, o.Timeout, map[string]string{"path": path})
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "replay-node")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(scratch, page.Name+".cjs")
	if err := os.WriteFile(file, []byte(script), 0o600); err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	processes := process.New(process.Options{Command: []string{program, file}, Dir: o.Dir, Env: []string{"TZ=UTC"}})
	return &host{processes, scratch}, nil
}

func (h *host) Traits() run.Traits { return run.Traits{Parallel: true, Dialect: run.PageDialect} }

func (h *host) Start(ctx context.Context, start run.Start) (run.Session, error) {
	start.Fresh = true
	s, err := h.processes.Start(ctx, start)
	if err != nil {
		return nil, reword(err, run.OpStart, start.Timeout)
	}
	return &session{Session: s, timeout: start.Timeout}, nil
}

func (h *host) Close() error { return errors.Join(h.processes.Close(), os.RemoveAll(h.scratch)) }

type session struct {
	run.Session
	timeout time.Duration
	asked   []run.Op // unanswered, oldest first
}

func (s *session) Send(r run.Request) error {
	s.asked = append(s.asked, r.Op)
	return s.Session.Send(r)
}

func (s *session) Recv(onTick func(*run.Tick) error) (*run.Reply, error) {
	op := s.asked[0]
	s.asked = s.asked[1:]
	reply, err := s.Session.Recv(onTick)
	return reply, reword(err, op, s.timeout)
}

// reword takes the protocol out of a failure, since the module's author never sees it.
func reword(err error, op run.Op, timeout time.Duration) error {
	var f *run.Failure
	if !errors.As(err, &f) {
		return err
	}
	if misuse := page.Misuse(err); misuse != nil {
		return misuse
	}
	own, rest, found := strings.Cut("\n"+f.Detail, "\nrequest: ")
	if !found {
		return err
	}
	_, output, _ := strings.Cut(rest, "\n")
	reworded := *f
	if f.Slow {
		reworded = *page.Stuck(op, timeout)
		own = reworded.Detail
	}
	reworded.Detail = strings.Trim(own+"\n"+output, "\n")
	return &reworded
}
