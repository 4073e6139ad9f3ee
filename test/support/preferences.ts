import { notifiedActors } from "./notifications.ts";

/** Users who can also change their preferences, mute threads and register devices. */
export async function newUsers(pipeline, count) {
  return (await notifiedActors(pipeline, count)).map((user) =>
    Object.assign(user, {
      prefer: (body) => user.succeed("updatePreferences", { body }),
      preferences: () => user.succeed("getPreferences"),
      muteThread: ({ post_id }) => user.succeed("muteThread", { params: { post_id } }),
      unmuteThread: ({ post_id }) => user.succeed("unmuteThread", { params: { post_id } }),
      register: (token, platform = "apns") =>
        user.succeed("registerDevice", { params: { token }, body: { platform } }),
      unregister: (token) => user.succeed("removeDevice", { params: { token } }),
    }),
  );
}
