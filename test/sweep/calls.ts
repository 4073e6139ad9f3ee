import { entriesOf } from "../../scripts/local/aws/table-request.ts";

const WRITING = /^(Put|Update|Delete|BatchWrite|BatchExecute|Send|Copy|Invoke|Create|Set|Publish)/;

/** What a call touches, as `{ pk, sk }`, with no `sk` for a whole partition. A user's images are one partition. */
function placesOf({ service, input }) {
  if (service === "DynamoDB") return entriesOf(input);
  if (service === "SNS") return [{ pk: "endpoints" }];
  const object =
    service === "S3" ? (input.Key ?? input.Prefix) : input.Payload && JSON.parse(input.Payload).source;
  if (object) return [{ pk: `images#${object.split("/")[1]}` }];
  return [{ pk: input.QueueUrl ?? input.StreamName }];
}

/** The calls of one run, under names that are the same in every run: `upkeep.PutItem.likers.2` is the second such. */
export class CallLog {
  calls = [];
  #counts = new Map();

  /** `anonymise` takes out of a key whatever differs between runs. */
  constructor(anonymise) {
    this.anonymise = anonymise;
  }

  add(invocation, call) {
    const places = placesOf(call).map(({ pk, sk }) => ({
      // A trailing number is a shard, which chance may choose.
      pk: this.anonymise(pk).replace(/#\d+$/, ""),
      sk: sk && this.anonymise(sk),
    }));
    const family = [invocation.handler, call.operation, places[0].pk.split("#")[0]].join(".");
    const ordinal = (this.#counts.get(family) ?? 0) + 1;
    this.#counts.set(family, ordinal);
    const entry = {
      name: `${family}.${ordinal}`,
      nextName: `${family}.${ordinal + 1}`,
      service: call.service,
      places,
      writes: WRITING.test(call.operation),
      sends: call.service === "SQS" || call.service === "Kinesis",
    };
    this.calls.push(entry);
    return entry;
  }
}

/** Whether the order of two calls can matter: they touch the same item, and one of them writes it. */
export function conflict(one, other) {
  if (one.sends || other.sends || !(one.writes || other.writes)) return false;
  return one.places.some((a) => other.places.some((b) => a.pk === b.pk && (!a.sk || !b.sk || a.sk === b.sk)));
}
