import { evidenceObjects } from "../../../lambdas/contract/media.ts";
import * as effect from "../../../scripts/model/actions.ts";
import { ORIGIN } from "../cloud/cloud.ts";
import { userList } from "../observations.ts";
import { post } from "../steps.ts";

const report = (by, about, comment) => ({
  by,
  async send(scene) {
    const subject = about === "post" ? { post_id: scene.postIds.subject } : { user_id: scene.ids.bob };
    const answer = await scene.call(by, "createReport", { body: { ...subject, reason: about, comment } });
    scene.firstReportId ??= answer.body?.report_id;
    return answer;
  },
  apply(model) {
    const post = about === "post" ? model.subject : undefined;
    effect.report(model, { reporter: by, subject: "bob", post, reason: about, comment });
  },
});

/** Made before the operations under test begin. */
const earlierReport = {
  ...report("ann", "post"),
  send: (scene) => report("ann", "post").send(Object.assign(scene, { hadReport: true })),
};

const resolveFirstReport = {
  by: "operator",
  send: (scene) => scene.call("operator", "resolveReport", { params: { report_id: scene.firstReportId } }),
  apply(model) {
    model.reports[0].resolved = true;
  },
};

const eraseBob = {
  by: "operator",
  bars: true,
  send: (scene) => scene.call("operator", "eraseUser", { user: "bob" }),
  apply(model, { startedAt }) {
    // It ends the account that it finds, whenever that was opened.
    model.now = Math.max(startedAt, model.signedInAt.get("bob"));
    if (!model.erased.has("bob")) effect.erase(model, "bob");
  },
};

const setBlocklist = {
  by: "operator",
  send: (scene, { label }) => scene.call("operator", "setBlocklist", { body: { words: [`not ${label}`] } }),
  apply(model, { label }) {
    model.blocklist = [`not ${label}`];
  },
};

/** Whoever sends it, and however often, there is one such post. */
const named = (send) => ({
  by: "bob",
  send,
  apply(model, request) {
    if (model.post("named #red") || model.suspended.has("bob")) return;
    post("bob").apply(model, { ...request, label: "named" });
  },
});

const postAsServer = named((scene) =>
  scene.call("bob", "createPost", { byServer: true, body: { text: "named #red", external_id: "run-1" } }),
);

const submitNamedPost = named((scene) =>
  scene.submit(scene.ids.bob, {
    type: "post.submitted",
    id: "run-1",
    author_id: scene.ids.bob,
    text: "named #red",
  }),
);

/** What is wrong with a report's copies of its images, if anything. */
function faultsOfCopies({ report_id, status, evidence }, { cloud: { bucket }, firstReportId, hadReport }) {
  const keys = [...bucket.keys];
  const tag = status === "resolved" ? evidenceObjects.expiringTag.key : undefined;
  const copies = keys.filter((key) => key.includes(report_id));
  // A report that overlaps the deletion of its post may come too late for the images.
  const isOwed = ({ media_id }) =>
    (hadReport && report_id === firstReportId) ||
    keys.some((key) => key.startsWith("media/") && key.endsWith(media_id));
  const addresses = [evidence?.media, evidence?.avatar]
    .flat()
    .filter((image) => image && isOwed(image))
    .flatMap(({ url, thumbnail_url }) => [url, thumbnail_url].map((each) => each.slice(`${ORIGIN}/`.length)));
  return [
    addresses.some((address) => !address.includes(report_id) || !bucket.serves(address))
      ? ", image lost"
      : "",
    copies.some((key) => bucket.tags.get(key) !== tag) ? ", wrong expiry" : "",
  ].join("");
}

const queue = (status) => ({
  viewer: "operator",
  operation: "listReports",
  request: { query: { status } },
  show: ({ items }, scene) =>
    items
      .map((each) => {
        const { reason, comment, reporter_id, user_id, evidence } = each;
        return (
          scene.anonymise(`${reason} ${comment} ${reporter_id} ${user_id} ${!!evidence}`) +
          faultsOfCopies(each, scene)
        );
      })
      .sort(),
  expected: (model) =>
    model.reports
      .filter(({ resolved = false }) => resolved === (status === "resolved"))
      .map(
        ({ reason, comment = null, reporter, subject }) =>
          `${reporter ? `${reason} ${comment}` : "erased null"} ${reporter} ${subject} ${subject !== null}`,
      )
      .sort(),
});

const suspensions = userList("operator", "listSuspensions", {}, (model) =>
  [...model.suspended].filter((user) => !model.erased.has(user)),
);

export const reports = {
  operations: {
    "report-post": { steps: [report("ann", "post")] },
    "report-further": { steps: [report("ann", "post", "and more")], needs: { reported: true } },
    "report-user": { steps: [report("ann", "user")] },
    "resolve-report": { steps: [resolveFirstReport], needs: { reported: true } },
    "operator-erases": { steps: [eraseBob], needs: { reported: true } },
  },
  rivals: ["delete", "suspend", "restore", "erase-reader", "reader-returns", "author-returns"],
  facts: { reported: earlierReport },
  observations: [queue("open"), queue("resolved"), suspensions],
};

export const blocklist = {
  operations: { "set-blocklist": { steps: [setBlocklist] } },
  observations: [
    {
      viewer: "operator",
      operation: "getBlocklist",
      show: ({ words }) => words,
      expected: (model) => model.blocklist,
    },
  ],
};

export const externalIds = {
  operations: { "post-as-server": { steps: [postAsServer] }, "submit-named": { steps: [submitNamedPost] } },
  rivals: ["suspend", "erase-author"],
};
