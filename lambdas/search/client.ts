import { Client } from "@opensearch-project/opensearch";
import { AwsSigv4Signer } from "@opensearch-project/opensearch/aws-v3";

/** A client that signs its requests with the function's role. */
export function createClient(node: string, requestTimeout: number): Client {
  const signer = AwsSigv4Signer({ region: process.env.AWS_REGION ?? "", service: "es" });
  // Its own retries would repeat a query that has just proved too slow.
  return new Client({ ...signer, node, requestTimeout, maxRetries: 0 });
}
