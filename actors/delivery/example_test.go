package delivery_test

import (
	"fmt"

	"github.com/boardd/boardd/actors/delivery"
)

type printer struct{}

func (printer) Deliver(message any) { fmt.Println("delivered:", message) }

func ExamplePost_Intercept() {
	var post delivery.Post
	stop := post.Intercept(func(parcel delivery.Parcel) delivery.Fate {
		return delivery.Fate{Drop: parcel.Message == "lost", Repeat: parcel.Message == "twice"}
	})
	post.Send(0, 1, "lost", printer{})
	post.Send(0, 1, "twice", printer{})
	stop()
	post.Send(0, 1, "lost", printer{})
	// Output:
	// delivered: twice
	// delivered: twice
	// delivered: lost
}
