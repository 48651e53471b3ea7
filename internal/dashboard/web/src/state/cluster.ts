// The cluster's nodes, and which of them hosts some games.
import { type ReadonlySignal, useSignal } from "@preact/signals";
import { api } from "../api/client";
import { failureOf, isDenied } from "../api/errors";
import type { ListNodesResponse, Node } from "../gen/boardd/v1/cluster_service_pb";
import { usePolling } from "../ui/hooks";
import { role } from "./role";

/** Stays undefined on a server that is no part of a cluster, and for a viewer who is not the admin. */
export function useCluster(gameIds: string[]): ReadonlySignal<ListNodesResponse | undefined> {
  const cluster = useSignal<ListNodesResponse | undefined>(undefined);
  const pointless = useSignal(false);
  usePolling(
    async (signal) => {
      if (pointless.value || role.value !== "admin") return;
      try {
        const response = await api.cluster.listNodes({ gameIds }, { signal });
        pointless.value = response.nodes.length === 0;
        cluster.value = pointless.value ? undefined : response;
      } catch (error) {
        if (signal.aborted) return;
        pointless.value = isDenied(failureOf(error));
        cluster.value = undefined;
      }
    },
    1000,
    [gameIds.join(), role.value],
  );
  return cluster;
}

export function hostOf(cluster: ListNodesResponse | undefined, gameId: string): Node | undefined {
  return cluster?.nodes.find(({ id }) => id === cluster.hosts[gameId]);
}
