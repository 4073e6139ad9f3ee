import { mediaPrefixes } from "../../lambdas/contract/storage.ts";
import { thumbnailOf } from "../../lambdas/media/storage/media-paths.ts";
import { isPublic } from "../../scripts/model/visibility.ts";

const describe = (text, traits) => [text, ...Object.keys(traits).filter((name) => traits[name])].join(", ");

const writtenPosts = (scene) =>
  scene.storedItems().filter(({ kind, deleted, repostOf }) => kind === "post" && !deleted && !repostOf);

/** The keys of a stored post's images and their thumbnails. */
function imagesOf(item) {
  const { pk, sk: id, mediaIds = [], images } = { ...item, ...item.sealed };
  return mediaIds.flatMap((mediaId, n) => {
    const holder = images[n].slot ? `${id}_${images[n].slot}` : id;
    const key = `${mediaPrefixes.published}${pk.split("#")[1]}/${holder}/${mediaId}`;
    return [key, thumbnailOf(key)];
  });
}

function describeStored({ bucket, events }, item) {
  const { sk: id, text, sealed, hidden } = item;
  return describe(sealed?.text ?? text, {
    "readable by older code": !hidden,
    "counted in trends": events.latestChanges.get(id)?.live,
    "with a public image": imagesOf(item).some((key) => bucket.serves(key)),
  });
}

/** Trends, images and older code never ask `maySee`. They rely on each post's own copy of whether it is public. */
export const storedPosts = {
  viewer: "operator",
  operation: "stored posts",
  inspect: (scene) =>
    writtenPosts(scene)
      .map((item) => describeStored(scene.cloud, item))
      .sort(),
  expected: (model) =>
    model.posts
      .filter(({ deleted, group, repostOf }) => !deleted && !group?.deleted && !repostOf)
      .map((post) => {
        const isOpen = isPublic(model, post);
        return describe(post.text, {
          "readable by older code": isOpen,
          "counted in trends": isOpen,
          "with a public image": isOpen && post.media.length > 0,
        });
      })
      .sort(),
};

/** Posts' images that no post has. A request that is killed may leave the copy that it made, whose address nobody was told. */
export const strayImages = {
  viewer: "operator",
  operation: "images of no post",
  inspect(scene) {
    const { struck, cloud } = scene.scheduler;
    const held = writtenPosts(scene).flatMap(imagesOf);
    const wasKilled = struck.some(({ fault, name }) => fault === "killed" && name.startsWith("posts-api"));
    return [...cloud.bucket.keys]
      .filter((key) => key.startsWith(mediaPrefixes.published) && !held.includes(key))
      .map((key) => scene.anonymise(key))
      .filter((key) => key.includes(wasKilled ? "/post/" : "/post"));
  },
  expected: () => [],
};
