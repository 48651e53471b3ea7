// Plays a game on a running boardd, over gRPC: npm ci && npm start
// Set BOARDD_SERVER and BOARDD_TOKEN as for the command line.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { Color, Kind, Status } from "./gen/boardd/v1/game_pb.js";
import { GameService } from "./gen/boardd/v1/game_service_pb.js";
import { SquareService } from "./gen/boardd/v1/square_service_pb.js";

const { BOARDD_SERVER: server = "127.0.0.1:7064", BOARDD_TOKEN: token } = process.env;
const transport = createGrpcTransport({ baseUrl: `http://${server}` });
const games = createClient(GameService, transport);
const squares = createClient(SquareService, transport);

function bearing(secret: string | undefined): { headers: Record<string, string> } {
  return { headers: secret ? { authorization: `Bearer ${secret}` } : {} };
}

/** Sends a change under one request id until its outcome is known, so that it takes effect once. */
async function once<T>(send: (requestId: string) => Promise<T>): Promise<T> {
  const requestId = randomUUID();
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(requestId);
    } catch (error) {
      const unknown = [Code.Unavailable, Code.DeadlineExceeded].includes(ConnectError.from(error).code);
      if (!unknown || attempt === 7) throw error;
      await sleep(50 * 2 ** attempt);
    }
  }
}

/** Prints every move, from the first, until the game is over. */
async function watch(gameId: string): Promise<void> {
  const leave = new AbortController();
  const options = { ...bearing(token), signal: leave.signal };
  for await (const { move, game } of games.watchGame({ gameId, afterVersion: 1n }, options)) {
    console.log(`the watcher hears ${move?.san}`);
    if (game && game.status !== Status.ONGOING) {
      console.log(`${Status[game.status]}: ${Color[game.winner]} wins`);
      break;
    }
  }
  leave.abort();
}

async function play(): Promise<void> {
  const created = await once((requestId) => games.createGame({ requestId, seated: true }, bearing(token)));
  const gameId = created.game?.id ?? "";
  const [white, black] = [bearing(created.whiteToken), bearing(created.blackToken)];

  // A square knows how its piece moves, but not what stands in the way. The coordinator does.
  const verdict = await squares.testMove({ gameId, fromSquare: "c1", toSquare: "f4" }, white);
  console.log(`c1 says ${verdict.yes ? "yes" : "no"}, passing ${verdict.traversed.join(" and ")}`);
  await games.makeMove({ gameId, move: "Bf4" }, white).catch((error: ConnectError) => console.log(error.rawMessage));

  const watching = watch(gameId);
  let expectedVersion = created.game?.version;
  for (const [ply, move] of ["f3", "e5", "g4", "Qh4"].entries()) {
    const seat = ply % 2 === 0 ? white : black;
    const moved = await once((requestId) => games.makeMove({ gameId, move, requestId, expectedVersion }, seat));
    expectedVersion = moved.game?.version;
  }
  await watching;

  const { kind, history } = await squares.whatAmI({ gameId, square: "h4" }, black);
  console.log(`h4 holds a ${Kind[kind]}, which came from ${history[0]?.fromSquare}`);
}

await play().catch((error: unknown) => {
  console.error(`${server}: ${ConnectError.from(error).message}`);
  process.exitCode = 1;
});
