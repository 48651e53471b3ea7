package stepper

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/delivery"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
	"github.com/boardd/boardd/supervisor"
)

// ErrInjected is what an actor crashes with when it is made to.
var ErrInjected = errors.New("an injected fault")

// FaultFate is actors.FaultFate: the fate by which a fault strikes a message.
func FaultFate(life context.Context, clock supervisor.Clock, fault boarddv1.Fault, d time.Duration, message any) delivery.Fate {
	strike := func(note string, then any, do func(actor.Context)) delivery.Fate {
		blocks := fault == boarddv1.Fault_FAULT_HANG
		return delivery.Fate{Note: note, Instead: &supervisor.Fault{Strike: do, Then: then, Name: note, Blocks: blocks}}
	}
	switch fault {
	case boarddv1.Fault_FAULT_CRASH:
		return strike("crashes its receiver", nil, func(actor.Context) { panic(ErrInjected) })
	case boarddv1.Fault_FAULT_STOP:
		return strike("stops its receiver", nil, func(ctx actor.Context) { ctx.Stop(ctx.Self()) })
	case boarddv1.Fault_FAULT_HANG:
		return strike("hangs its receiver", message, func(actor.Context) { clock.Sleep(life, cmp.Or(d, math.MaxInt64)) })
	case boarddv1.Fault_FAULT_DROP:
		return delivery.Fate{Note: "dropped", Drop: true}
	case boarddv1.Fault_FAULT_DELAY:
		return delivery.Fate{Note: "delayed", Delay: cmp.Or(d, time.Second)}
	case boarddv1.Fault_FAULT_REPEAT:
		return delivery.Fate{Note: "repeated", Repeat: true, Delay: d}
	default:
		return delivery.Fate{}
	}
}

// MaxFaults is how many faults may wait in one post.
const MaxFaults = 64

// Faults is the faults that wait in one post. The zero Faults has none.
type Faults struct {
	mu      sync.Mutex
	waiting int
}

// Add leaves a fault in a post until it has struck count parcels that match.
// It returns false if too many wait already.
func (f *Faults) Add(post *delivery.Post, count uint32, matches func(delivery.Parcel) bool, fate func(message any) delivery.Fate) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.waiting >= MaxFaults {
		return false
	}
	f.waiting++
	var remove func()
	spend := func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if count == 0 {
			return false
		}
		if count--; count == 0 {
			f.waiting--
			remove()
		}
		return true
	}
	remove = post.Intercept(func(parcel delivery.Parcel) delivery.Fate {
		if !matches(parcel) || !spend() {
			return delivery.Fate{}
		}
		return fate(parcel.Message)
	})
	return true
}
