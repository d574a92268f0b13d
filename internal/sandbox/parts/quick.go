package parts

import (
	"context"
	"io"
	"os"
	"sync"
)

// Quick returns the part for a person who is waiting. If it is missing, it is downloaded from its makers, or else
// compiled with less optimisation. Such a copy has its own folder in the cache, so that the tests and the benchmark
// never use it.
func (p Part) Quick() Part {
	p.quick = true
	return p
}

// GetQuickly gets the quick form of each part, and meanwhile makes the given build, if any. It then sets each part's
// environment variable to its folder, for this process and its children. The first failure stops the rest.
func GetQuickly(ctx context.Context, progress io.Writer, also *Build, wanted ...Part) error {
	progress = &lockedWriter{to: progress}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var jobs sync.WaitGroup
	start := func(job func() error) {
		jobs.Go(func() {
			if err := job(); err != nil {
				stop(err)
			}
		})
	}
	if also != nil {
		start(func() error { return also.run(ctx, progress) })
	}
	for _, part := range wanted {
		start(func() error {
			dir, err := part.Quick().Get(ctx, progress)
			if err != nil {
				return err
			}
			return os.Setenv(part.Setting, dir)
		})
	}
	jobs.Wait()
	return context.Cause(ctx)
}

type lockedWriter struct {
	lock sync.Mutex
	to   io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.to.Write(data)
}
