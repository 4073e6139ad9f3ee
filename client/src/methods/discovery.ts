import type { TrendingOptions, TrendList } from "../types.ts";
import { Methods } from "./methods.ts";

export class DiscoveryMethods extends Methods {
  getTrending({ signal, ...query }: TrendingOptions = {}): Promise<TrendList> {
    return this.http.call("GET", "/v1/trending", { query, signal });
  }
}
