import { type AnyPage, Pager } from "../pager.ts";
import { type Call, type ClientOptions, Transport } from "../transport.ts";
import type { ListOptions } from "../types.ts";

/** The base of each topic's methods. */
export class Methods {
  protected readonly http: Transport;

  constructor(options: ClientOptions) {
    this.http = new Transport(options);
  }

  /** Each option but `signal` goes in the query string. */
  protected list<Page extends AnyPage>(
    route: string,
    { signal, ...query }: ListOptions = {},
    call: Call = {},
  ): Pager<Page> {
    return new Pager(
      (cursor) =>
        this.http.call("GET", route, { ...call, query: { ...query, ...call.query, cursor }, signal }),
      signal,
    );
  }
}

type Topic<Instance = Methods> = new (options: ClientOptions) => Instance;

type AllOf<Topics> = Topics extends [Topic<infer First>, ...infer Rest] ? First & AllOf<Rest> : unknown;

/** Makes one class with the methods of all these. */
export function combine<Topics extends Topic[]>(...topics: Topics): Topic<AllOf<Topics>> {
  class Combined extends Methods {}
  for (const { prototype } of topics)
    Object.defineProperties(Combined.prototype, Object.getOwnPropertyDescriptors(prototype));
  return Combined as Topic<AllOf<Topics>>;
}
