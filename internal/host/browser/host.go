// Package browser hosts a web page in headless Chromium.
//
// One browser serves the host, and one tab each open session. A run loads the page anew in a tab
// whose storage has been emptied, with the script of package page running first.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/replay/replay/internal/host/page"
	"github.com/replay/replay/internal/run"
)

// Options say which page to run.
type Options struct {
	page.Options
	// URL is the page's address. If Root is set, it is relative to that.
	URL *url.URL
	// Root is a folder to serve on loopback.
	Root string
}

type host struct {
	options page.Options
	url     *url.URL
	server  *server // nil for a page that is served elsewhere
	program string

	mu       sync.Mutex
	chromium *chromium // started when first needed
	idle     []*tab
	closed   bool
}

// New returns a host for the page.
func New(o Options) (run.Host, error) {
	program, err := Find()
	if err != nil {
		return nil, err
	}
	h := &host{options: o.Options, url: o.URL, program: program}
	if o.Root != "" {
		if h.server, err = serve(o.Root); err != nil {
			return nil, fmt.Errorf("serving %s: %w", o.Root, err)
		}
		h.url = h.server.url.ResolveReference(o.URL)
	}
	return h, nil
}

func (h *host) Traits() run.Traits { return run.Traits{Parallel: true, Dialect: run.PageDialect} }

func (h *host) Start(ctx context.Context, start run.Start) (run.Session, error) {
	t, err := h.acquire(ctx)
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, run.Abort{Err: err}
	}
	s := &session{ctx: ctx, host: h, tab: t, timeout: start.Timeout}
	if err := s.start(start); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (h *host) acquire(ctx context.Context) (t *tab, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, errors.New("the host is closed")
	}
	if h.chromium != nil && h.chromium.ctx.Err() != nil { // it has died
		_ = h.chromium.close()
		h.chromium, h.idle = nil, nil
	}
	if last := len(h.idle) - 1; last >= 0 {
		t, h.idle = h.idle[last], h.idle[:last]
		return t, nil
	}
	if h.chromium == nil {
		if h.chromium, err = launch(ctx, h.program); err != nil {
			return nil, err
		}
	}
	return openTab(ctx, h.chromium)
}

func (h *host) release(t *tab, reusable bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if reusable && t.ctx.Err() == nil {
		h.idle = append(h.idle, t)
	} else {
		t.close()
	}
}

func (h *host) Close() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.chromium != nil {
		err = h.chromium.close()
	}
	if h.server != nil && !h.closed {
		err = errors.Join(err, h.server.close())
	}
	h.closed, h.chromium, h.idle = true, nil, nil
	return err
}
