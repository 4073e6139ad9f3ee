import { edit } from "../../../scripts/model/actions.ts";
import { storedPosts, strayImages } from "../copies.ts";
import { SERVED } from "../model.ts";
import { editSubject } from "../steps.ts";

/** An edit of a post's custom data, against whatever else writes the post's item. */
export const edits = {
  operations: { "edit-custom": { steps: [editSubject("bob", (label) => ({ custom: { label } }))] } },
  rivals: ["add-tag", "delete", "like", "rename", "suspend", "erase-author", "author-returns"],
};

/** As an app does it: it reads the post, and sends the ids of the images that it `keeps`, and of one that it `adds`. */
const editMedia = ({ keeps, adds }) => ({
  by: "bob",
  // Removing an image bars an edit that keeps it.
  bars: !keeps,
  async send(scene, request) {
    const read = await scene.call("bob", "getPost");
    if (read.status !== 200) return read;
    function save(...added) {
      request.mediaIds = [...(keeps ? read.body.media.map(({ media_id }) => media_id) : []), ...added];
      return scene.call("bob", "editPost", { body: { media_ids: request.mediaIds } });
    }
    return adds ? scene.withUpload("bob", save) : save();
  },
  apply: (model, { mediaIds }) =>
    mediaIds && edit(model, model.subject, { media: mediaIds.map(() => SERVED) }),
});

export const mediaEdits = {
  operations: {
    "add-image": { steps: [editMedia({ keeps: true, adds: true })] },
    "replace-image": { steps: [editMedia({ adds: true })] },
    "remove-image": { steps: [editMedia({})] },
  },
  rivals: ["add-tag", "delete", "narrow", "widen", "go-private", "suspend", "erase-author", "author-returns"],
  observations: [storedPosts, strayImages],
};
