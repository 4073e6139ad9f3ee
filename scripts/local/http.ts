import { once } from "node:events";
import { createServer, IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";

export type Listener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

type UpgradeListener = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

export interface LoopbackServer {
  readonly url: string;
  /** Until this is called, every request is answered with 503. */
  serve(listener: Listener): void;
  /** Takes the requests that ask for a WebSocket. Their sockets must be closed before the server is. */
  serveSockets(listener: UpgradeListener): void;
  close(): Promise<void>;
}

/** Any other name may be a web page's own, rebound to this machine. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const WRONG_HOST = "Host: must be 127.0.0.1 or localhost. From Android, forward the port with `adb reverse`.";

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: OutgoingHttpHeaders = {},
): void {
  const text = JSON.stringify(body);
  const length = Buffer.byteLength(text);
  response.writeHead(status, { "content-type": "application/json", "content-length": length, ...headers });
  response.end(text);
}

/** Undefined if the body is longer than `maxBytes`, in which case the rest is read and dropped. */
export function readBody(
  request: IncomingMessage,
  maxBytes: number,
): Promise<Buffer<ArrayBuffer> | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxBytes) chunks.push(chunk);
    });
    request.on("end", () => resolve(bytes <= maxBytes ? Buffer.concat(chunks) : undefined));
    request.on("error", reject);
  });
}

/** The path's segments, each decoded by itself so that `%2F` stays inside one. Undefined if malformed. */
export function segmentsOf({ url = "/" }: { readonly url?: string }): string[] | undefined {
  try {
    return url.replace(/\?.*/s, "").split("/").slice(1).map(decodeURIComponent);
  } catch {
    return undefined;
  }
}

export function queryStringOf({ url = "/" }: IncomingMessage): string {
  return url.replace(/^[^?]*\??/, "");
}

/** Node sends every offer of an upgrade to the `upgrade` event. Some clients offer HTTP/2 on ordinary requests. */
class Request extends IncomingMessage {
  private offersUpgrade = false;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export async function listenOnLoopback(port: number): Promise<LoopbackServer> {
  let listener: Listener = async (_, response) => sendJson(response, 503, { message: "Service Unavailable" });
  // A server that closes an idle connection races with the client that is about to use it.
  const server = createServer({ keepAliveTimeout: 0, IncomingMessage: Request }, (request, response) => {
    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) {
      return sendJson(response, 403, { message: WRONG_HOST });
    }
    listener(request, response).catch((error: unknown) => {
      if (request.socket.destroyed) return;
      console.error(error);
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { message: "Internal Server Error" });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE"
      ? new Error(`Port ${port} is in use; choose another with --port`)
      : error;
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    serve: (next) => {
      listener = next;
    },
    serveSockets: (next) => {
      server.on("upgrade", (request, socket, head) => {
        if (LOOPBACK_HOST.test(request.headers.host ?? "")) next(request, socket, head);
        else socket.destroy();
      });
    },
    close: async () => {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
