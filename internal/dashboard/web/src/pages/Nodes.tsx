// The nodes of a cluster. A server on its own shows nothing here.
import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { ListNodesResponse } from "../gen/boardd/v1/cluster_service_pb";
import { NodeName } from "../ui/NodeName";

const number = new Intl.NumberFormat("en");

export function Nodes({ cluster }: { cluster: ListNodesResponse }) {
  return (
    <section class="stack">
      <h2>Nodes</h2>
      <p class="muted">
        Any node takes any call, and passes it to the one that hosts the game. The figures above are this node's own,
        apart from the number of games.
      </p>
      <ul class="entries nodes">
        {cluster.nodes.map((node) => (
          <li key={node.id} class="card">
            <b>
              <NodeName node={node} cluster={cluster} />
              {node.self && <small> serves this page</small>}
            </b>
            <span>
              Games awake: {number.format(node.liveGames)} · moves: {number.format(node.moves)}
            </span>
            <small>{node.address}</small>
            <small>Joined {node.joinTime && timestampDate(node.joinTime).toLocaleString()}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
