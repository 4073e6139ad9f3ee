import type { AttributeValue } from "aws-lambda";
import { LRUCache } from "lru-cache";

type Item = Record<string, AttributeValue | undefined>;
type KeySchema = readonly { AttributeName: string }[];

interface KeyMaker {
  createKey(item: Item, table: { KeySchema: KeySchema }, keySchema?: KeySchema): string;
  toRangeStr(value: AttributeValue): string;
}

/** Dynalite hashes the partition key of every item that it reads, and twice for one in a batch write. */
export function rememberPartitions(db: KeyMaker): void {
  const { createKey } = db;
  const prefixes = new LRUCache<string, string>({ max: 100_000 });
  db.createKey = (item, table, keySchema = table.KeySchema) => {
    const [partition, sort] = keySchema.map(({ AttributeName }) => item[AttributeName]);
    if (partition?.S === undefined || !sort) return createKey(item, table, keySchema);
    let prefix = prefixes.peek(partition.S);
    if (prefix === undefined) {
      prefix = createKey(item, table, keySchema.slice(0, 1));
      prefixes.set(partition.S, prefix);
    }
    return `${prefix}${db.toRangeStr(sort)}/`;
  };
}
