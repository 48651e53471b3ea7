// A node's id, behind a dot whose colour tells it from the others.
import type { ListNodesResponse, Node } from "../gen/boardd/v1/cluster_service_pb";

const COLOURS = ["question", "order", "answer", "storage", "trouble", "call"];

export function NodeName({ node, cluster }: { node: Node; cluster: ListNodesResponse }) {
  const colour = COLOURS[cluster.nodes.indexOf(node) % COLOURS.length];
  return (
    <span class="node-name" style={{ "--dot": `var(--${colour})` }} title={`The node at ${node.address}`}>
      {node.id}
    </span>
  );
}
