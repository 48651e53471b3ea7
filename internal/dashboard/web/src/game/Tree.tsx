// The supervisor and its 65 children.
import { isSquare, SQUARES } from "../chess/placement";
import { type Actor, ActorState, type DebugState } from "../gen/boardd/v1/debugger_pb";
import { hostOf, useCluster } from "../state/cluster";
import { linkWith } from "../state/route";
import { NodeName } from "../ui/NodeName";
import { STATES } from "./subject";

function Child({ name, actor }: { name: string; actor?: Actor }) {
  const generation = actor?.generation ?? 1;
  const state = actor?.state ?? ActorState.IDLE;
  const look = state !== ActorState.IDLE ? "down" : generation > 1 ? "reborn" : "";
  return (
    <a
      class={`child ${look}`}
      href={linkWith({ tab: "actor", actor: name })}
      title={`${STATES[state]}, generation ${generation}`}
    >
      {name}
      {look && <small>{look === "down" ? (isSquare(name) ? "!" : STATES[state]) : `gen ${generation}`}</small>}
    </a>
  );
}

export function Tree({ state }: { state: DebugState }) {
  const byName = new Map(state.actors.map((actor) => [actor.name, actor]));
  const failed = state.actors.filter(({ lastFailure }) => lastFailure);
  const gameId = state.game?.id ?? "";
  const cluster = useCluster([gameId]).value;
  const host = hostOf(cluster, gameId);
  return (
    <div class="scroll stack">
      <p class="muted">
        The supervisor knows no chess. When a child crashes, hangs or stops, it starts the next generation of that one
        alone.
      </p>
      {cluster && host && (
        <p>
          All of these run on the node <NodeName node={host} cluster={cluster} />
          {host.self ? ", which serves this page." : ". This page reaches them through another."}
        </p>
      )}
      <div class="tree">
        <div class="root">
          supervisor
          <small>
            restarts: {state.actors.reduce((sum, { restarts }) => sum + restarts, 0)} · calls waiting:{" "}
            {state.queuedCalls}
          </small>
        </div>
        <div class="branch">
          <Child name="coordinator" actor={byName.get("coordinator")} />
        </div>
        {[..."87654321"].map((rank) => (
          <div key={rank} class="branch">
            {SQUARES.filter((square) => square.endsWith(rank)).map((square) => (
              <Child key={square} name={square} actor={byName.get(square)} />
            ))}
          </div>
        ))}
      </div>
      {failed.map(({ name, lastFailure }) => (
        <p key={name} class="warning">
          The last <b>{name}</b> {lastFailure}.
        </p>
      ))}
    </div>
  );
}
