/** The bounds and weights of For You. `npm run bench -- for-you` tries other values with `--parameter`. */
export const walkParameters = {
  /** How many of the reader's latest likes the walk starts from. */
  seeds: 20,
  neighbours: 30,
  likesPerNeighbour: 30,
  /** A post's score halves with each of these spans of its age. */
  halfLifeHours: 24,
  /** What being in the home feed adds, in the units of a neighbour's weight. */
  followsWeight: 0.05,
  /** What the most popular post gains. Others gain in proportion. */
  popularWeight: 0.05,
};

export type WalkParameters = typeof walkParameters;
