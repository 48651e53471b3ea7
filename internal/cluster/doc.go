// Package cluster lets several servers act as one. Each game is a virtual actor
// of Proto.Cluster, a grain, and its squares live on the grain's node.
//
// Placement is only a hint, and two nodes may run one game for a moment. That
// is safe because the journal fences all but the latest; see [actors.Sharing].
//
// To follow one call, read in this order:
//
//   - intercept.go: a call that names a game is taken out of the gRPC server;
//   - route.go: it is sent to the game's grain, and sent again if that moves;
//   - placement.go: the grain is started, if it must be;
//   - grain.go and errand.go: the grain serves it with its own node's services.
//
// node.go keeps a node in the cluster, and member.go is one stay in it.
package cluster
