package delivery_test

import (
	"fmt"

	"github.com/boardd/boardd/actors/delivery"
)

type printer struct{}

func (printer) Deliver(message any) { fmt.Println("delivered:", message) }

func ExamplePost_Intercept() {
	var post delivery.Post
	stop := post.Intercept(func(letter delivery.Letter) delivery.Fate {
		return delivery.Fate{Drop: letter.Message == "lost", Repeat: letter.Message == "twice"}
	})
	post.Send(delivery.Letter{Message: "lost"}, printer{})
	post.Send(delivery.Letter{Message: "twice"}, printer{})
	stop()
	post.Send(delivery.Letter{Message: "lost"}, printer{})
	// Output:
	// delivered: twice
	// delivered: twice
	// delivered: lost
}
