/** The published limits. Lengths of text are in code points. */
export const limits = {
  textLength: 1000,
  labelLength: 100,
  tagLength: 100,
  /** Folding can lengthen a tag, and the result must fit in a URL. */
  foldedTagLength: 300,
  /** How many of a post's distinct hashtags count in trends and hashtag timelines. */
  filedTags: 30,
  mentions: 10,
  contentWarningLength: 200,
  link: { urlLength: 2000, titleLength: 200, descriptionLength: 300 },
  poll: { minOptions: 2, maxOptions: 6, minSeconds: 5 * 60, maxSeconds: 30 * 86_400 },
  /** The setting `reactions`. Unlike the other lengths, a kind's is in UTF-16 code units. */
  reactions: { kinds: 12, length: 16 },
  /** Of one user, or of one group. */
  pins: 5,
  bioLength: 500,
  customBytes: 4096,
  customDepth: 8,
  userIdLength: 128,
  idempotencyKeyLength: 255,
  mediaPerPost: 4,
  /** Each post or avatar gets its own copy. */
  attachmentsPerUpload: 10,
  /** Applies to an upload, and to its clean copy. */
  imageBytes: 10 * 1024 * 1024,
  /** Room for `imagePixels` uncompressed, so that an import accepts any file that a stack has served. */
  importedFileBytes: 200 * 1024 * 1024,
  imagePixels: 52_000_000,
  /** Of all its frames together. */
  animationPixels: 25_000_000,
  animationFrames: 1000,
  videoBytes: 100 * 1024 * 1024,
  videoSeconds: 180,
  /** In one track. Three minutes of slow motion, at 240 a second, fit. */
  videoFrames: 50_000,
  videoSide: 8192,
  /** What one user may attach in a UTC day, images and videos together. */
  dailyMediaBytes: 1024 * 1024 * 1024,
  thumbnailSide: 480,
  altLength: 1500,
  bodyBytes: 16 * 1024,
  /** An edit may be a whole post as it was read, with each image's alt text and the post that it quotes. */
  editBodyBytes: 128 * 1024,
  /** One user's open reports on one post, user or group. */
  openReports: 10,
  /** How long a report keeps its copy of the images once it is resolved. */
  evidenceDays: 30,
  blockedWords: 10_000,
  blocklistBytes: 256 * 1024,
  searchLength: 256,
  /** In one search. An emoji counts as a word, and so does each character of a script without spaces. */
  searchWords: 50,
  cursorLength: 2047,
  pageSize: 100,
  /** Under each entry of a thread that is read two levels deep. */
  nestedReplies: 3,
  /** Followed, blocked and muted accounts, each. */
  relations: 10_000,
  /** The groups that a user is in, or has asked to join. */
  groups: 200,
  /** How many of a group's admins are notified of a request to join. */
  notifiedAdmins: 10,
  followersPerRecord: 1000,
  /** One user's open sockets. A further one closes the oldest. */
  sockets: 10,
  /** A socket that sends more is closed. */
  socketMessagesPerMinute: 100,
} as const;
