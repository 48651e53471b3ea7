// The generated clients, over the Connect protocol to the server that sent the page.
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { AdminService } from "../gen/boardd/v1/admin_service_pb";
import { ClusterService } from "../gen/boardd/v1/cluster_service_pb";
import { DebugService } from "../gen/boardd/v1/debug_service_pb";
import { GameService } from "../gen/boardd/v1/game_service_pb";
import { SquareService } from "../gen/boardd/v1/square_service_pb";
import { token } from "../state/tokens";
import { fetchWatched, type Reprieve } from "./watchdog";

/** A server that cannot be reached is UNAVAILABLE, as it is in gRPC. */
const unreachable = () => new ConnectError("the server cannot be reached", Code.Unavailable);

export function connect(bearer: () => string, reprieve?: Reprieve) {
  const transport = createConnectTransport({
    baseUrl: new URL(".", location.href).href,
    useBinaryFormat: true,
    fetch: (address, init = {}) => fetchWatched(String(address), init, unreachable, reprieve),
    interceptors: [
      (next) => (request) => {
        if (bearer()) request.header.set("authorization", `Bearer ${bearer()}`);
        return next(request);
      },
    ],
  });
  return {
    games: createClient(GameService, transport),
    squares: createClient(SquareService, transport),
    debug: createClient(DebugService, transport),
    admin: createClient(AdminService, transport),
    cluster: createClient(ClusterService, transport),
  };
}

export type Clients = ReturnType<typeof connect>;

/** Calls with the token that the viewer typed, if any. */
export const api = connect(() => token.peek());
