/** The format of the data that this code stores. Raising it has the migrator visit every item, and stops older code. */
export const DATA_FORMAT = 2;

export const formatKey = { pk: "settings", sk: "format" } as const;

export interface MigratorRequest {
  readonly stackId: string;
}

export interface MigratorAnswer {
  /** `waiting` means for the deployment to complete. `ahead` means that the data's format is newer than the code. */
  readonly migration: "waiting" | "running" | "done" | "ahead";
  /** The state of the search index, if there is one to keep. `waiting` means for the deployment or for the engine. */
  readonly search?: "waiting" | "filling" | "done";
}
